//! The desktop's half of the survey, for the build script and for the tests of `pendulo compare`.

mod fitted;
mod graphs;
pub mod system;
mod unseen;

/// The systems that set the prices, and those that test them.
pub fn graphs() -> [graphs::Graphs; 2] {
    let [mut fitted, mut unseen] = [Vec::new(), Vec::new()];
    fitted::visit(&mut fitted);
    unseen::visit(&mut unseen);
    [fitted, unseen]
}
