//! Parses every name in a file once, and says what the names tell of a primitive in one of its placements.

use super::names::{NamedAs, NamedGem, Words};
use crate::formats::source::{Placement, Primitive, Source, SourceMesh};
use rayon::prelude::*;

#[derive(Clone, Copy, Default)]
pub(crate) struct Hint {
    pub named_as: Option<NamedAs>,
    pub gem: Option<NamedGem>,
    pub is_opaque_gem: bool,
    pub is_scenery: bool,
}

pub(crate) struct Hints {
    of_material: Vec<Hint>,
    /// For each placement of each mesh, three hints: from its own names, its parent's name, and its layer's or group's.
    of_placement: Vec<Vec<[Hint; 3]>>,
}

impl Hint {
    fn new(name: &str) -> Self {
        let words = Words::of(name);
        Self {
            named_as: words.named_as(),
            gem: words.gem(),
            is_opaque_gem: words.opaque_gem().is_some(),
            is_scenery: words.is_scenery(),
        }
    }

    fn or(self, other: Self) -> Self {
        Self {
            named_as: self.named_as.or(other.named_as),
            gem: self.gem.or(other.gem),
            is_opaque_gem: self.is_opaque_gem || other.is_opaque_gem,
            is_scenery: self.is_scenery || other.is_scenery,
        }
    }
}

impl Hints {
    pub fn new(source: &Source) -> Self {
        let of_mesh = |mesh: &SourceMesh| {
            let own = Hint::new(&mesh.name);
            let of_run = |run: &[Placement]| {
                // The innermost of nested layers is the most specific.
                let group = run[0].group.rsplit("::").map(Hint::new).fold(Hint::default(), Hint::or);
                std::iter::repeat_n([Hint::new(&run[0].name).or(own), Hint::new(&run[0].parent_name), group], run.len())
            };
            let runs = mesh
                .placements
                .chunk_by(|a, b| (&a.name, &a.parent_name, &a.group) == (&b.name, &b.parent_name, &b.group));
            runs.flat_map(of_run).collect()
        };
        Self {
            of_material: source.materials.iter().map(|material| Hint::new(&material.name)).collect(),
            of_placement: source.meshes.par_iter().map(of_mesh).collect(),
        }
    }

    /// The combined hint. The material's name ranks first, unless it names a metal: one metal material is
    /// often put on a whole jewel.
    pub fn of(&self, primitive: &Primitive, placement: usize) -> Hint {
        let (material, [own, parent, group]) =
            (self.of_material[primitive.material], self.of_placement[primitive.mesh][placement]);
        let hint =
            if material.named_as == Some(NamedAs::Metal) { own.or(material) } else { material.or(own) }.or(parent);
        // A layer named for pearls holds pearls, but one named for a ruby ring is no ruby.
        let group = Hint { gem: group.gem.filter(|_| group.named_as == Some(NamedAs::Stone)), named_as: None, ..group };
        // CAD blocks are called `Diamond` whatever their gem.
        let gem = hint.gem.filter(|own| own.gem.name != "diamond" || material.gem.is_some()).or(group.gem).or(hint.gem);
        Hint { gem, ..hint.or(group) }
    }

    /// Three separate hints: from the material, from the node's own and its parent's names, and
    /// from the layer or group.
    pub fn by_source(&self, primitive: &Primitive, placement: usize) -> [Hint; 3] {
        let [own, parent, group] = self.of_placement[primitive.mesh][placement];
        [self.of_material[primitive.material], own.or(parent), group]
    }
}
