//! A plant or a controller with its names, and its operations as source code needs them.

use crate::assemble::{self, Line};
use crate::equation::{Name, Shape};
use crate::plan::plan;
use crate::{Error, Graph, describe};
use pendulo_core::integrate::Method;
use pendulo_core::internal::Constant;
use pendulo_core::model::Axis;
use pendulo_core::number::Number;
use pendulo_message::text::counted;

/// A state, an input or an output. Its figures are in SI units.
#[derive(Clone, Default)]
pub struct Port {
    /// As the user spells it.
    pub name: String,
    /// The symbol of its unit.
    pub unit: &'static str,
    /// At the start.
    pub value: f64,
    /// One count of its sensor, if that is stated.
    pub count: Option<f64>,
    /// An output's limits, where the equations or a stated range give them.
    pub limits: Option<[f64; 2]>,
    /// Whether it is a controller's time.
    pub is_time: bool,
    /// Whether a run in `f64` gave its range.
    pub is_derived: bool,
}

/// A plant or a controller.
#[derive(Clone)]
pub struct Part {
    /// Its equation.
    pub graph: Graph,
    /// Each axis's position and any velocity, and then the inputs. A controller has its inputs, and then its outputs.
    pub ports: Vec<Port>,
    /// What each acceleration or output is called.
    pub results: Vec<String>,
    /// The lines of text that give a result or a named signal, by its name.
    pub equations: Vec<(String, Vec<String>)>,
    /// Those that are folded into its constants.
    pub parameters: Vec<Port>,
    /// For a plant, the method and how many of its steps make one `dt`.
    pub method: Option<(Method, u32)>,
}

/// A [`Part`] in one number type.
pub struct Listed {
    /// As from [`Graph::program`].
    pub words: Vec<u64>,
    /// The variables and then the operations, with none joined to another.
    pub lines: Vec<Line>,
    /// The name of each line, if it has one.
    pub names: Vec<Option<String>>,
    /// Each line as an expression.
    pub texts: Vec<String>,
    /// The lines of a program's results.
    pub results: Vec<usize>,
    /// None for a controller.
    pub axes: Vec<ListedAxis>,
}

/// How one axis takes a step.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct ListedAxis {
    pub axis: Axis,
    pub kick: Constant,
    pub drift: Constant,
    /// In `Fixed`, the gain of its acceleration, or zero.
    pub gain: u32,
    /// In `Fixed`, whether it moves the dither on.
    pub is_marked: bool,
}

impl Part {
    /// With equations that are worked out from the graph. A plant has a `method`.
    pub fn new(graph: &Graph, ports: Vec<Port>, method: Option<Method>) -> Result<Self, Error> {
        let mut graph = graph.clone();
        let equation = &mut graph.equation;
        // The variable of each port, and the port of each result.
        let (mut variables, mut subjects, mut cells) = (Vec::new(), Vec::new(), 0..0);
        match (&equation.shape, method) {
            (Shape::Model { problem, inputs }, Some(_)) => {
                for (index, &axis) in problem.axes[..problem.used].iter().enumerate() {
                    variables.extend((axis != Axis::FirstOrder).then_some(index));
                    subjects.push(variables.len());
                    variables.push(problem.used + index);
                }
                variables.extend((0..*inputs).map(|input| 2 * problem.used + input));
            }
            (
                Shape::Controller {
                    inputs,
                    outputs,
                    cells: count,
                    ..
                },
                None,
            ) => {
                variables.extend(0..inputs.len() + outputs.len());
                subjects.extend(inputs.len()..variables.len());
                cells = variables.len()..variables.len() + count;
            }
            (_, None) => {
                return Err(Error::Input(
                    "the graph is of a model, not a controller".into(),
                ));
            }
            (_, Some(_)) => {
                return Err(Error::Input(
                    "the graph is of a controller, not a model".into(),
                ));
            }
        }
        if ports.len() != variables.len() {
            let needed = counted(variables.len() as u64, "name");
            return Err(Error::Input(format!(
                "the equation needs {needed}, but is given {}",
                ports.len()
            )));
        }
        let prime = if method.is_some() { "'" } else { "" };
        let results = Vec::from_iter(subjects.iter().map(|&it| ports[it].name.clone() + prime));
        let memory = cells
            .enumerate()
            .map(|(cell, id)| (id, format!("memory{cell}")));
        let given = variables
            .into_iter()
            .zip(ports.iter().map(|it| it.name.clone()));
        let named = Vec::from_iter(equation.names.keys().copied());
        for (id, text) in given.chain(memory) {
            equation
                .names
                .entry(id)
                .or_insert(Name { text, factor: 1.0 });
        }

        let named = named.into_iter().filter(|&id| id >= equation.variables());
        let named = named.map(|id| (equation.names[&id].text.clone(), id));
        let subjects = named.chain(
            results
                .iter()
                .cloned()
                .zip(equation.results.iter().copied()),
        );
        let equations = Vec::from_iter(subjects.map(|(name, id)| {
            let line = format!("{name} = {}", describe::definition(equation, id));
            (name, vec![line])
        }));
        Ok(Self {
            graph,
            ports,
            results,
            equations,
            parameters: Vec::new(),
            method: method.map(|it| (it, 1)),
        })
    }

    /// Whether it is a model that has dry friction.
    pub fn has_dry_friction(&self) -> bool {
        matches!(&self.graph.equation.shape, Shape::Model { problem, .. } if problem.friction.is_some())
    }

    /// Plans it for the number type `N`.
    pub fn listed<N: Number>(&self) -> Result<Listed, Error> {
        let equation = &self.graph.equation;
        let planned = plan::<N>(equation, self.graph.analyse)?;
        let (lines, places) = assemble::lower::<N>(equation, &planned);
        let (mut names, mut texts) = (vec![None; lines.len()], vec![String::new(); lines.len()]);
        // A line stands for the first of its nodes. Later ones only pass its value on.
        for (id, &place) in places.iter().enumerate().rev() {
            texts[place] = describe::node(equation, id);
            if let Some(name) = equation.names.get(&id) {
                names[place] = Some(name.text.clone());
            }
        }
        let mut axes = Vec::new();
        if let (Shape::Model { problem, .. }, Some(plan)) = (&equation.shape, &planned.plan) {
            for (index, &axis) in problem.axes[..problem.used].iter().enumerate() {
                axes.extend(
                    plan.stepping(index)
                        .map(|([kick, drift, friction], is_marked)| ListedAxis {
                            axis,
                            kick,
                            drift,
                            gain: friction.1,
                            is_marked,
                        }),
                );
            }
        }
        Ok(Listed {
            words: assemble::words::<N>(equation, &planned, &[])?.0,
            results: equation.results.iter().map(|&id| places[id]).collect(),
            lines,
            names,
            texts,
            axes,
        })
    }
}
