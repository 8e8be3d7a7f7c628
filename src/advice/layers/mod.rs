//! Named layers, and the masks that follow from them.

mod assign;
mod cover;
mod set;

use foldhash::HashMap;

use super::suggest;
use crate::{Error, Filter, LayerMatrix, MaskTest, Result, Rule};

/// Named layers, and which of them collide.
///
/// ```
/// use pairsieve::{Engine, Filter, Layers};
///
/// let layers = Layers::new([
///     ("terrain", vec!["tank", "brick"]),
///     ("tank", vec!["tank"]),
///     ("brick", vec![]),
/// ])?;
/// let filters = layers.filters(&Engine::Box2d2.into())?;
/// assert_eq!(filters[layers.index_of("tank")? as usize], Filter::new(0b010, 0b011, 0));
/// # Ok::<(), pairsieve::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Layers {
    names: Vec<String>,
    indices: HashMap<String, u32>,
    matrix: LayerMatrix,
}

impl Layers {
    /// Takes each layer's name with the names that it lists, and numbers the layers in that order.
    ///
    /// Two layers collide where either lists the other, and a layer collides with itself only if it
    /// lists itself.
    ///
    /// # Errors
    /// A name is declared twice, or listed but not declared, or there are more than
    /// [`LayerMatrix::MAX_LAYERS`].
    pub fn new<Name, List>(layers: impl IntoIterator<Item = (Name, List)>) -> Result<Self>
    where
        Name: AsRef<str>,
        List: IntoIterator<Item: AsRef<str>>,
    {
        let (names, lists): (Vec<String>, Vec<List>) = layers
            .into_iter()
            .map(|(name, list)| (name.as_ref().to_owned(), list))
            .unzip();
        let mut layers = Self {
            matrix: LayerMatrix::new(names.len())?,
            indices: number(&names)?,
            names,
        };
        for (layer, list) in lists.into_iter().enumerate() {
            for name in list {
                let other = layers.find(name.as_ref(), Some(layer))?;
                layers.matrix.set(layer as u32, other, true)?;
            }
        }
        Ok(layers)
    }

    /// The number of layers.
    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// Whether there are no layers.
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// The layers' names, in order.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The number of the layer called `name`, as [`Shape::layer`](crate::Shape::layer) takes it.
    ///
    /// # Errors
    /// [`Error::UnknownLayer`], which suggests the nearest name.
    pub fn index_of(&self, name: &str) -> Result<u32> {
        self.find(name, None)
    }

    /// Which layers collide. [`Rule::with_layer_matrix`] filters by it, and needs no bits.
    pub fn matrix(&self) -> &LayerMatrix {
        &self.matrix
    }

    /// A category and a mask for each layer, which under `rule` make exactly the listed collisions.
    ///
    /// Layer `n` has bit `n` while the layers fit the rule's fields. Beyond that, layers that behave
    /// alike share a bit, and if that is not enough a category may have several. The oracle checks
    /// the result on every pair of layers.
    ///
    /// # Errors
    /// [`Error::OutOfBits`] says how many bits it would take, and [`Error::Conflict`] that the engine
    /// has none.
    pub fn filters(&self, rule: &Rule) -> Result<Vec<Filter>> {
        // The masks must stand alone, whatever matrix the caller's rule carries.
        let rule = rule.engine().map(Rule::from).unwrap_or_default();
        if rule.mask_test() == MaskTest::Ignored {
            let reason =
                "newton decides by groups alone, so it has no category or mask to give a layer";
            return Err(Error::Conflict { reason });
        }
        if rule.mask_test() == MaskTest::Disjoint {
            let reason = "isaacgym has no categories, so its filters cannot express layers";
            return Err(Error::Conflict { reason });
        }
        assign::filters(&self.matrix, &rule)
    }

    fn find(&self, name: &str, listed_by: Option<usize>) -> Result<u32> {
        let unknown = || Error::UnknownLayer {
            name: name.to_owned(),
            listed_by: listed_by.map(|layer| self.names[layer].clone()),
            suggestion: suggest::closest(name, &self.names).cloned(),
        };
        self.indices.get(name).copied().ok_or_else(unknown)
    }
}

fn number(names: &[String]) -> Result<HashMap<String, u32>> {
    let mut indices = HashMap::default();
    for (name, index) in names.iter().zip(0..) {
        if indices.insert(name.clone(), index).is_some() {
            return Err(Error::DuplicateLayer { name: name.clone() });
        }
    }
    Ok(indices)
}
