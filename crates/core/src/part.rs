use gemcube_bake::GemMesh;
use gemcube_model::{Gem, Prop, Scene, Stone};
use glam::{DAffine3, DVec3};

/// A piece of a scene that can be changed or moved by itself: mostly one stone, or one mesh of metal.
#[derive(Clone)]
pub struct Part<'a> {
    scene: &'a Scene,
    number: usize,
    stones: Vec<&'a Stone>,
    props: Vec<&'a Prop>,
}

/// A part's triangles, in the space that [`Part::transform`] starts from.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PartMesh {
    /// The vertices' positions.
    pub positions: Vec<DVec3>,
    /// The triangles, as indices into `positions`.
    pub triangles: Vec<[u32; 3]>,
}

impl<'a> Part<'a> {
    pub(crate) fn all(scene: &'a Scene) -> Vec<Self> {
        let empty = |number| Self { scene, number, stones: Vec::new(), props: Vec::new() };
        let mut parts: Vec<Self> = (0..scene.parts.len()).map(empty).collect();
        scene.stones.iter().for_each(|stone| parts[stone.part].stones.push(stone));
        scene.props.iter().for_each(|prop| parts[prop.part].props.push(prop));
        parts
    }

    /// The part's index in the scene's list of parts. The number depends on no setting.
    pub fn number(&self) -> usize {
        self.number
    }

    /// The part's name, as its file has it. Many parts may share a name.
    pub fn name(&self) -> &'a str {
        &self.scene.parts[self.number].name
    }

    /// Whether the part is a clear gemstone, and not metal or another opaque prop.
    pub fn is_stone(&self) -> bool {
        !self.stones.is_empty()
    }

    /// Why the part is or is not a stone, as a clause for people.
    pub fn reason(&self) -> &'a str {
        &self.scene.parts[self.number].reason
    }

    /// The name of the rule that decided whether the part is a stone.
    pub fn rule(&self) -> &'static str {
        self.scene.parts[self.number].rule
    }

    /// The gem that the part is made of before the settings override it, or `None` if the part is not a stone.
    pub fn gem(&self) -> Option<Gem> {
        self.stones.first().map(|stone| stone.material)
    }

    /// The transform from the part's mesh space to the scene's space.
    pub fn transform(&self) -> DAffine3 {
        let stones = self.stones.iter().map(|stone| stone.world_from_shape);
        stones.chain(self.props.iter().map(|prop| prop.world_from_mesh)).next().unwrap_or_default()
    }

    /// A copy of the part's triangles.
    pub fn mesh(&self) -> PartMesh {
        let stones = self.stones.iter().map(|stone| {
            let mesh = &self.scene.shapes[stone.shape].mesh;
            (self.scene.world_from_unit(stone), mesh.positions(), mesh.triangles())
        });
        let props = self.props.iter().map(|prop| {
            let mesh = &self.scene.meshes[prop.mesh];
            (prop.world_from_mesh, &mesh.positions[..], &mesh.triangles[..])
        });
        let (mut whole, part_from_world) = (PartMesh::default(), self.transform().inverse());
        for (to_world, positions, triangles) in stones.chain(props) {
            let (first, to_part) = (whole.positions.len() as u32, part_from_world * to_world);
            whole.positions.extend(positions.iter().map(|point| to_part.transform_point3(point.as_dvec3())));
            whole.triangles.extend(triangles.iter().map(|triangle| triangle.map(|vertex| first + vertex)));
        }
        whole
    }

    /// The stone's repaired mesh, which is what gets baked, or `None` if the part is not a stone.
    pub fn gem_mesh(&self) -> Option<&'a GemMesh> {
        self.stones.first().map(|stone| &self.scene.shapes[stone.shape].mesh)
    }
}

impl std::fmt::Debug for Part<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = out.debug_struct("Part");
        fields
            .field("number", &self.number)
            .field("name", &self.name())
            .field("gem", &self.gem())
            .finish_non_exhaustive()
    }
}
