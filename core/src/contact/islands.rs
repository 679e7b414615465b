//! Groups of bodies that may push on each other. Each is solved, and sleeps, apart from the others.

/// Each body's island, which is named by the first body in it.
#[derive(Clone, Copy)]
pub(crate) struct Islands<const CAPACITY: usize> {
    names: [u16; CAPACITY],
    count: usize,
}

impl<const CAPACITY: usize> Islands<CAPACITY> {
    /// Each of `count` bodies by itself.
    pub(crate) fn new(count: usize) -> Self {
        let names = crate::each(0, |body| body as u16);
        Self { names, count }
    }

    /// The world is on no island, so `None`.
    #[inline]
    pub(crate) fn of(&self, body: usize) -> Option<usize> {
        self.names.get(body).map(|&name| name.into())
    }

    pub(crate) fn join(&mut self, first: usize, second: usize) {
        if let (Some(first), Some(second)) = (self.of(first), self.of(second))
            && first != second
        {
            for name in self.names.iter_mut().take(self.count) {
                if usize::from(*name) == first.max(second) {
                    *name = first.min(second) as u16;
                }
            }
        }
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = usize> {
        (0..self.count).filter(|&body| self.of(body) == Some(body))
    }

    pub(crate) fn bodies(&self, island: usize) -> impl Iterator<Item = usize> {
        (island..self.count).filter(move |&body| self.of(body) == Some(island))
    }
}
