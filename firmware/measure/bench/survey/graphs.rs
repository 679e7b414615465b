//! Records the survey's systems, on the desktop.

use super::system::{CONTROL_STEP, MODEL_STEP, Visitor};
use pendulo_compiler::Graph;
use pendulo_core::control::Controller;
use pendulo_core::model::{Model, Ranges};
use pendulo_core::number::Range;

/// By name. Each is rescaled, as an equation file's is.
pub type Graphs = Vec<(&'static str, Graph)>;

impl Visitor for Graphs {
    fn model<const EVERY_METHOD: bool, const A: usize, const I: usize, const S: usize>(
        &mut self,
        name: &'static str,
        model: impl Model<A, I, S> + Copy,
        _: [f64; A],
        ranges: Ranges<A, I>,
    ) {
        let graph = Graph::of_model(&model, MODEL_STEP, ranges);
        self.push((name, graph.expect(name).rescaled()));
    }

    fn controller<const I: usize, const O: usize, const M: usize, const S: usize>(
        &mut self,
        name: &'static str,
        controller: impl Controller<I, O, M, S> + Copy,
        input: Range,
    ) {
        let graph = Graph::of_controller(&controller, CONTROL_STEP, [input; I]);
        self.push((name, graph.expect(name).rescaled()));
    }
}
