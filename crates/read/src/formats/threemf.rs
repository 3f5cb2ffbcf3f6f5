//! 3MF: a ZIP of XML models, whose objects are meshes or placed copies of other objects.

use super::grid;
use super::material::Material;
use super::source::{Placement, Primitive, Source, SourceMesh, Y_UP_FROM_Z_UP};
use crate::file::{self, printable};
use crate::folder::Folder;
use crate::limits;
use anyhow::{Context, Result, anyhow, bail, ensure};
use gemcube_model::options::Srgb;
use glam::{DAffine3, DVec3, Vec3};
use lib3mf::{Mesh, Object, ObjectType, ParserConfig, SpecConformance};
use rustc_hash::FxHashMap;
use std::io::{Cursor, Read};
use std::rc::Rc;

const DEEPEST: usize = 64;
const UNITS_MM: [(&str, f64); 6] =
    [("micron", 1e-3), ("millimeter", 1.0), ("centimeter", 10.0), ("inch", 25.4), ("foot", 304.8), ("meter", 1e3)];

/// One model file in the package.
struct ModelFile {
    path: String,
    model: lib3mf::Model,
    /// The index of each object in the model's list, by its id.
    objects: FxHashMap<usize, usize>,
}

struct Reader<'a> {
    archive: zip::ZipArchive<Cursor<&'a [u8]>>,
    source: Source,
    parts: FxHashMap<String, Rc<ModelFile>>,
    /// Indices into `source.meshes`, by model file and object id.
    meshes: FxHashMap<(String, usize), usize>,
    /// Indices into `source.materials`, by model file, property group and index in the group.
    materials: FxHashMap<(String, usize, usize), usize>,
    unpacked_bytes: u64,
    triangles: u64,
    placed: u64,
}

pub(super) fn read(bytes: &[u8], _folder: &Folder) -> Result<Source> {
    let mut reader = Reader {
        archive: zip::ZipArchive::new(Cursor::new(bytes)).context("it is cut off, or not a 3MF file (a ZIP)")?,
        source: Source { materials: vec![Material::default()], ..Source::default() },
        parts: FxHashMap::default(),
        meshes: FxHashMap::default(),
        materials: FxHashMap::default(),
        unpacked_bytes: 0,
        triangles: 0,
        placed: 0,
    };
    let root = reader.root_path()?;
    let root = reader.part(&root)?;
    for item in &root.model.build.items {
        let placement = Placement { world_from_mesh: Y_UP_FROM_Z_UP * affine(item.transform), ..Placement::default() };
        let part = reader.part(item.production_path.as_ref().unwrap_or(&root.path))?;
        reader.place(&part, item.objectid, placement, 0)?;
    }
    let unit_mm = UNITS_MM.iter().find(|unit| unit.0 == root.model.unit).map(|unit| unit.1);
    Ok(Source { unit_mm, was_z_up: true, ..reader.source })
}

fn affine(matrix: Option<[f64; 12]>) -> DAffine3 {
    matrix.as_ref().map_or(DAffine3::IDENTITY, DAffine3::from_cols_array)
}

/// Strips what is never read here, and which the parser may refuse: metadata, and slicers' attributes for painted
/// colours, seams and supports. Also tells whether there was such paint.
fn without_unread(text: &str) -> Option<(String, bool)> {
    let document = roxmltree::Document::parse(text).ok()?;
    let triangles = document.descendants().filter(|node| node.has_tag_name("triangle"));
    let is_paint = |own: &roxmltree::Attribute| !["v1", "v2", "v3", "p1", "p2", "p3", "pid"].contains(&own.name());
    let mut unread: Vec<_> =
        triangles.flat_map(|node| node.attributes()).filter(is_paint).map(|own| own.range()).collect();
    let is_painted = !unread.is_empty();
    unread.extend(
        document.descendants().filter(|node| node.tag_name().name().starts_with("metadata")).map(|node| node.range()),
    );
    unread.sort_by_key(|range| range.start);
    let (mut plain, mut from) = (String::new(), 0);
    for range in unread {
        plain += text.get(from..range.start).unwrap_or_default();
        from = from.max(range.end);
    }
    Some((plain + &text[from..], is_painted))
}

impl Reader<'_> {
    fn unpack(&mut self, path: &str) -> Result<String> {
        let path = percent_encoding::percent_decode_str(path.trim_start_matches('/')).decode_utf8_lossy();
        // The names of a package's parts are the same in any letter case.
        let is_meant = |&index: &usize| {
            self.archive.name_for_index(index).and_then(Result::ok).is_some_and(|name| name.eq_ignore_ascii_case(&path))
        };
        let index = self.archive.index_for_name(&path).or_else(|| (0..self.archive.len()).find(is_meant));
        let entry = self
            .archive
            .by_index(index.unwrap_or(usize::MAX))
            .with_context(|| format!("cannot unpack `{}`", printable(&path)))?;
        let (size, mut bytes) = (entry.size(), Vec::new());
        self.unpacked_bytes = self.unpacked_bytes.saturating_add(size);
        limits::FILE_BYTES.check(self.unpacked_bytes)?;
        entry.take(size).read_to_end(&mut bytes).with_context(|| format!("`{}` is damaged", printable(&path)))?;
        Ok(file::text(&bytes).into())
    }

    fn root_path(&mut self) -> Result<String> {
        let text = self.unpack("_rels/.rels")?;
        let relations = roxmltree::Document::parse(&text).context("its `_rels/.rels` is damaged")?;
        let is_model = |node: &roxmltree::Node| node.attribute("Type").is_some_and(|kind| kind.ends_with("/3dmodel"));
        let target = relations.descendants().find(is_model).and_then(|node| node.attribute("Target"));
        Ok(target.context("it names no model")?.into())
    }

    fn part(&mut self, path: &str) -> Result<Rc<ModelFile>> {
        if !self.parts.contains_key(path) {
            let parse = |text: &str| {
                let config = ParserConfig::with_all_extensions().with_spec_conformance(SpecConformance::Lenient);
                lib3mf::parser::parse_model_from_reader(text.as_bytes(), config)
            };
            let text = self.unpack(path)?;
            let again = |error| {
                let (plain, is_painted) = without_unread(&text).ok_or(error)?;
                is_painted.then(|| self.source.note("a slicer's painting is skipped"));
                parse(&plain)
            };
            let model = parse(&text)
                .or_else(again)
                .map_err(|error| anyhow!("`{}` is not valid: {}", printable(path), printable(&error.to_string())))?;
            let objects = model.resources.objects.iter().enumerate().map(|(at, object)| (object.id, at)).collect();
            self.parts.insert(path.into(), Rc::new(ModelFile { path: path.into(), model, objects }));
        }
        Ok(self.parts[path].clone())
    }

    /// Places an object and, recursively, its components. `placement` carries the parent object's name.
    fn place(&mut self, part: &ModelFile, id: usize, mut placement: Placement, depth: usize) -> Result<()> {
        self.placed += 1;
        limits::PLACEMENTS.check(self.placed)?;
        ensure!(depth < DEEPEST, "its components form a cycle, or are nested past the limit of {DEEPEST}");
        let Some(&at) = part.objects.get(&id) else { bail!("object {id} does not exist") };
        let object = &part.model.resources.objects[at];
        let name = printable(object.name.as_deref().unwrap_or_default());
        if matches!(object.object_type, ObjectType::Support | ObjectType::SolidSupport) {
            self.source.note("printing supports are skipped");
            return Ok(());
        }
        if object.object_type == ObjectType::Other {
            self.source.note("objects of the type `other`, which are not to be built, are skipped");
            return Ok(());
        }
        let has_beams = object.mesh.as_ref().is_some_and(|mesh| mesh.beamset.is_some());
        if has_beams || object.boolean_shape.is_some() || object.displacement_mesh.is_some() {
            self.source.note("beam lattices, boolean shapes and displaced meshes are skipped: export plain triangles");
        }
        if let Some(mesh) = &object.mesh {
            let key = (part.path.clone(), id);
            if !self.meshes.contains_key(&key) {
                self.add_primitives(part, object, mesh).with_context(|| format!("object {id}"))?;
                self.meshes.insert(key.clone(), self.source.meshes.len());
                self.source.meshes.push(SourceMesh { name: name.clone(), placements: Vec::new() });
            }
            self.source.place(self.meshes[&key], placement.clone())?;
        }
        if !name.is_empty() {
            placement.group = name.as_str().into();
            placement.parent_name = if object.components.len() == 1 { name.into() } else { "".into() };
        }
        for component in &object.components {
            let path = component.path.as_ref().or(component.production.as_ref().and_then(|own| own.path.as_ref()));
            let world_from_mesh = placement.world_from_mesh * affine(component.transform);
            let holder = self.part(path.unwrap_or(&part.path))?;
            self.place(&holder, component.objectid, Placement { world_from_mesh, ..placement.clone() }, depth + 1)?;
        }
        Ok(())
    }

    /// Adds the primitives of the mesh that is added next: one for each base material.
    fn add_primitives(&mut self, part: &ModelFile, object: &Object, mesh: &Mesh) -> Result<()> {
        self.triangles += mesh.triangles.len() as u64;
        limits::TRIANGLES.check(self.triangles)?;
        let mut whole = Primitive { mesh: self.source.meshes.len(), ..Primitive::default() };
        whole.positions = mesh.vertices.iter().map(|vertex| DVec3::new(vertex.x, vertex.y, vertex.z)).collect();
        whole.check_positions()?;
        whole.grid_step = grid::decimal_step(&whole.positions);
        let mut materials = Vec::new();
        for triangle in &mesh.triangles {
            let corners = [triangle.v1, triangle.v2, triangle.v3];
            ensure!(corners.iter().all(|&vertex| vertex < mesh.vertices.len()), "a vertex index is out of range");
            whole.triangles.push(corners.map(|vertex| vertex as u32));
            let (group, index) = (triangle.pid.or(object.pid), triangle.p1.or(object.pindex).unwrap_or(0));
            let (material, colour) = group.map_or((0, Vec3::ONE), |group| self.property(part, group, index));
            materials.push(material);
            whole.colours.push(colour);
        }
        self.source.primitives.extend(whole.split_by_material(&materials));
        Ok(())
    }

    /// Looks up a triangle's property. Returns a material, and a colour that multiplies that material's.
    fn property(&mut self, part: &ModelFile, id: usize, index: usize) -> (usize, Vec3) {
        let resources = &part.model.resources;
        let linear = |(red, green, blue, _): (u8, u8, u8, u8)| Srgb([red, green, blue]).linear();
        let colours = resources.color_groups.iter().find(|group| group.id == id);
        if let Some(&colour) = colours.and_then(|group| group.colors.get(index)) {
            return (0, linear(colour));
        }
        let bases = resources.base_material_groups.iter().find(|group| group.id == id);
        let Some(base) = bases.and_then(|group| group.materials.get(index)) else {
            self.source.note("textures and mixed materials are skipped");
            return (0, Vec3::ONE);
        };
        let material = self.materials.entry((part.path.clone(), id, index)).or_insert_with(|| {
            let mut material = Material::coloured(&base.name, linear(base.displaycolor));
            // Slicers write an alpha of 0 for plain colours.
            material.set_opacity(if base.displaycolor.3 == 0 { 1.0 } else { f32::from(base.displaycolor.3) / 255.0 });
            self.source.materials.push(material);
            self.source.materials.len() - 1
        });
        (*material, Vec3::ONE)
    }
}
