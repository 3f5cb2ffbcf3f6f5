//! Reads every name in a file once, and says what they tell of a primitive in one of its places.

use super::names::{NamedGem, Says, Words};
use super::source::{Placement, Primitive, Source, SourceMesh};
use rayon::prelude::*;

#[derive(Clone, Copy, Default)]
pub(super) struct Hint {
    pub says: Option<Says>,
    pub gem: Option<NamedGem>,
}

pub(super) struct Hints {
    of_material: Vec<Hint>,
    /// For each placement of each mesh: from its own names, and from its parent's.
    of_placement: Vec<Vec<(Hint, Hint)>>,
}

impl Hint {
    fn new(name: &str) -> Self {
        let words = Words::of(name);
        Self { says: words.says(), gem: words.gem() }
    }

    fn or(self, other: Self) -> Self {
        Self { says: self.says.or(other.says), gem: self.gem.or(other.gem) }
    }
}

impl Hints {
    pub fn new(source: &Source) -> Self {
        let of_mesh = |mesh: &SourceMesh| {
            let own = Hint::new(&mesh.name);
            let of_run = |run: &[Placement]| {
                std::iter::repeat_n((Hint::new(&run[0].name).or(own), Hint::new(&run[0].parent_name)), run.len())
            };
            let runs = mesh.placements.chunk_by(|a, b| a.name == b.name && a.parent_name == b.parent_name);
            runs.flat_map(of_run).collect()
        };
        Self {
            of_material: source.materials.iter().map(|material| Hint::new(&material.name)).collect(),
            of_placement: source.meshes.par_iter().map(of_mesh).collect(),
        }
    }

    /// The material's name is the most specific, unless it is metal: one such is often put on a whole jewel.
    pub fn of(&self, primitive: &Primitive, placement: usize) -> Hint {
        let (material, (own, parent)) =
            (self.of_material[primitive.material], self.of_placement[primitive.mesh][placement]);
        if material.says == Some(Says::Metal) { own.or(material) } else { material.or(own) }.or(parent)
    }
}
