//! Which names an expression depends on.

use crate::algebra::Id;
use crate::instance::Instance;
use crate::system::{Role, System};

impl System {
    /// The names that these expressions are written in, with definitions looked through.
    pub fn reads(&self, ids: &[Id]) -> Vec<usize> {
        self.expressions.variables(ids)
    }

    /// Likewise, for all of the controller.
    pub fn controller_reads(&self) -> Vec<usize> {
        let lines = self.with_role(&[Role::Control]);
        let ids = lines.map(|name| self.names[name].value);
        self.reads(&Vec::from_iter(
            ids.chain(self.remembered.iter().map(|it| it.1)),
        ))
    }
}

impl Instance {
    /// The names that a [tape](Self::tape) of one expression reads.
    pub fn reads(&self, id: Id) -> Vec<usize> {
        self.expressions.variables(&[self.folded[&id]])
    }
}
