//! A list with room for `COUNT × EACH`, which stable Rust cannot write as a length.

#[derive(Clone, Debug)]
pub(super) struct List<X, const COUNT: usize, const EACH: usize> {
    chunks: heapless::Vec<[X; EACH], COUNT>,
    len: usize,
}

impl<X: Copy, const COUNT: usize, const EACH: usize> List<X, COUNT, EACH> {
    #[inline(always)] // So that it is made in place.
    pub(super) const fn new() -> Self {
        Self {
            chunks: heapless::Vec::new(),
            len: 0,
        }
    }

    pub(super) fn room(&self) -> usize {
        const { COUNT * EACH }.saturating_sub(self.len)
    }

    /// It does nothing if there is no room.
    #[inline]
    pub(super) fn push(&mut self, item: X) {
        if let Some(slot) = self.chunks.as_flattened_mut().get_mut(self.len) {
            *slot = item;
        } else if self.chunks.push([item; EACH]).is_err() {
            return;
        }
        self.len = self.len.wrapping_add(1);
    }

    pub(super) fn retain(&mut self, keeps: impl Fn(&X) -> bool) {
        for index in 0..core::mem::take(&mut self.len) {
            if let Some(&item) = self.chunks.as_flattened().get(index).filter(|it| keeps(it)) {
                self.push(item);
            }
        }
    }

    pub(super) fn items(&self) -> &[X] {
        self.chunks.as_flattened().get(..self.len).unwrap_or(&[])
    }

    pub(super) fn items_mut(&mut self) -> &mut [X] {
        (self.chunks.as_flattened_mut().get_mut(..self.len)).unwrap_or(&mut [])
    }
}
