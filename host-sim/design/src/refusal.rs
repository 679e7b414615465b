//! Why a design was refused.

use pendulo_message::Error;

pub(crate) fn refused(refusal: pendulo_core::Error) -> Error {
    Error::Input(refusal.to_string())
}

pub(crate) fn require(holds: bool, cause: &str) -> Result<(), Error> {
    holds
        .then_some(())
        .ok_or_else(|| Error::Input(cause.into()))
}
