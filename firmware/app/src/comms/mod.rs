//! The link's side of a board, which runs below the tick's priority.

pub(crate) mod link_service;
mod log_buffer;
mod workload;
