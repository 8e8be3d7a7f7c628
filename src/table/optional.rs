//! A column that takes no memory until a shape uses it.

/// One value a shape. It stays empty while every value is the default, and counts those that are
/// not, so that the kernel can skip a feature as soon as the last shape stops using it.
#[derive(Clone, Debug, Default)]
pub(crate) struct OptionalColumn<T> {
    values: Vec<T>,
    used: usize,
}

impl<T: Copy + Default + PartialEq> OptionalColumn<T> {
    pub fn new(values: Vec<T>) -> Self {
        let used = values
            .iter()
            .filter(|&&value| value != T::default())
            .count();
        Self {
            values: if used == 0 { Vec::new() } else { values },
            used,
        }
    }

    #[inline]
    pub fn get(&self, index: usize) -> T {
        self.values.get(index).copied().unwrap_or_default()
    }

    /// Sets the value of one shape in a table of `shapes`, which may just have grown.
    pub fn set(&mut self, index: usize, value: T, shapes: usize) {
        if self.values.is_empty() && value == T::default() {
            return;
        }
        self.values.resize(shapes, T::default());
        self.used -= usize::from(self.values[index] != T::default());
        self.used += usize::from(value != T::default());
        self.values[index] = value;
    }

    /// Every shape's value, unless all are the default.
    #[inline]
    pub fn in_use(&self) -> Option<&[T]> {
        (self.used > 0).then_some(&self.values)
    }
}
