//! glTF's materials. A value of the wrong kind counts as absent, and an unreadable texture is skipped.

use super::buffers::Buffers;
use super::document::item;
use super::glossiness;
use crate::classify::names::names_a_metal;
use crate::file;
use crate::formats::mapping::Wrap;
use crate::formats::material::{Dispersion, Material, NEARLY_OPAQUE, is_chosen_finish, saturation};
use crate::formats::source::Source;
use crate::formats::texture::TextureBudget;
use anyhow::{Context, Result};
use gemcube_model::{Absorption, Detail, Opacity, Surface, options::Srgb};
use glam::{DAffine2, DVec2, Vec3};
use image::{RgbaImage, imageops};
use rustc_hash::FxHashMap;
use serde_json::Value;
use std::sync::Arc;

/// n_F − n_C, as a fraction of the gemmologist's dispersion (the interval from B to G).
const F_TO_C_PER_DISPERSION: f32 = 0.58;
/// WebGi stores the offset of red and blue from green.
const WEBGI_OFFSET_PER_DISPERSION: f32 = 0.3;
const MAPS: [&str; 3] = ["/normalTexture", "/pbrMetallicRoughness/metallicRoughnessTexture", "/occlusionTexture"];
const GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";
const GLOSSINESS_MAP: &str = "/extensions/KHR_materials_pbrSpecularGlossiness/specularGlossinessTexture";
const TRANSMISSION_MAP: &str = "/extensions/KHR_materials_transmission/transmissionTexture";
pub(crate) const WEBGI: &str = "WEBGI_materials_diamond";
pub(super) const VARIANTS: &str = "KHR_materials_variants";

/// Fills in the file's materials, followed by a default one for primitives that name none.
pub(super) fn read(buffers: &Buffers, source: &mut Source) {
    let document = buffers.document;
    source.materials = document.materials.iter().map(convert).chain([Material::default()]).collect();

    let has_texture =
        |layer: &Value| layer.as_object().is_some_and(|own| own.keys().any(|key| key.ends_with("Texture")));
    if document.materials.iter().any(|json| layers_of(&json["extensions"]).into_iter().any(has_texture)) {
        source.note("the textures of clear coat, iridescence and anisotropy are skipped, and their factors are used");
    }

    let (mut budget, mut decoded) = (TextureBudget::default(), FxHashMap::default());
    let own = source.primitives.iter().map(|primitive| (primitive.material, &primitive.uvs));
    let others = source.primitives.iter().flat_map(|own| &own.alternatives).map(|other| (other.material, &other.uvs));
    let textured: Vec<usize> = own.chain(others).filter(|(_, uvs)| !uvs.is_empty()).map(|pair| pair.0).collect();
    for material in textured.into_iter().collect::<std::collections::BTreeSet<_>>() {
        let json = &document.materials[material];
        let mut notes = Vec::new();
        let mut map = |texture: Option<&Value>| {
            let image = image_of(buffers, texture?)?;
            if Some(coordinates_of(texture?)) != texture_coordinates(json) {
                notes.push(format!(
                    "image {image} is skipped: it has other coordinates than its material's first texture"
                ));
                return None;
            }
            let mut decode = || image_bytes(buffers, image).and_then(|bytes| budget.decode(&bytes));
            let skip = |error| notes.push(format!("image {image} is skipped: {error:#}"));
            decoded.entry(image).or_insert_with(|| decode().map_err(skip).ok()).clone()
        };
        let own = &mut source.materials[material];
        own.surface.texture = map(base_texture(json));
        own.transmission_map = map(json.pointer(TRANSMISSION_MAP));
        own.mapping.wrap = first_texture(json).map_or_else(Default::default, |texture| wrap_of(buffers, texture));
        if own.refracts_by.is_none() || own.transmission_map.is_some() {
            let mut maps = MAPS.map(|pointer| map(json.pointer(pointer)));
            if let Some(specular) = map(json.pointer(GLOSSINESS_MAP)) {
                let (diffuse, factor, gloss) = glossiness_factors(&json["extensions"][GLOSSINESS]);
                let [base, finish] =
                    glossiness::textures((own.surface.texture.as_deref(), diffuse), (&specular, factor), gloss);
                (own.surface.base_colour, own.surface.texture, maps[1]) =
                    (Vec3::ONE, Some(base.into()), Some(finish.into()));
            }
            add_maps(own, json, maps);
        }
        notes.into_iter().for_each(|note| source.note(note));
    }
}

fn add_maps(material: &mut Material, json: &Value, [normals, finish, occlusion]: [Option<Arc<RgbaImage>>; 3]) {
    if normals.is_none() && finish.is_none() && occlusion.is_none() {
        return;
    }
    let finish_factors = ["metallicFactor", "roughnessFactor"].map(|key| {
        share(&json["pbrMetallicRoughness"][key]).filter(|_| json.pointer(GLOSSINESS_MAP).is_none()).unwrap_or(1.0)
    });
    if let Some(map) = &finish {
        let [_, roughness, metallic, _] =
            imageops::thumbnail(&**map, 1, 1).get_pixel(0, 0).0.map(|mean| f32::from(mean) / 255.0);
        (material.surface.metallic, material.surface.roughness) =
            (finish_factors[0] * metallic, finish_factors[1] * roughness);
        material.finish_stated = true;
    }
    material.surface.detail = Some(Arc::new(Detail {
        normal_scale: number(&json["normalTexture"]["scale"]).unwrap_or(1.0).clamp(-100.0, 100.0),
        occlusion_strength: share(&json["occlusionTexture"]["strength"]).unwrap_or(1.0),
        normals,
        finish,
        finish_factors,
        occlusion,
        ..layers(&json["extensions"]).unwrap_or_default()
    }));
}

fn layers_of(extensions: &Value) -> [&Value; 3] {
    ["clearcoat", "iridescence", "anisotropy"].map(|name| &extensions[format!("KHR_materials_{name}")])
}

/// The clear coat, iridescence and anisotropy, from their factors alone. `None` if the material has none of them.
fn layers(extensions: &Value) -> Option<Detail> {
    let [coat, film, grain] = layers_of(extensions);
    let detail = Detail {
        coat: share(&coat["clearcoatFactor"]).unwrap_or(0.0),
        coat_roughness: share(&coat["clearcoatRoughnessFactor"]).unwrap_or(0.0),
        iridescence: share(&film["iridescenceFactor"]).unwrap_or(0.0),
        film_nm: number(&film["iridescenceThicknessMaximum"]).unwrap_or(400.0).clamp(0.0, 1e4),
        film_ior: number(&film["iridescenceIor"]).unwrap_or(1.3).clamp(1.0, 5.0),
        anisotropy: share(&grain["anisotropyStrength"]).unwrap_or(0.0),
        grain_radians: number(&grain["anisotropyRotation"]).unwrap_or(0.0),
        ..Detail::default()
    };
    (detail.coat + detail.iridescence + detail.anisotropy > 0.0).then_some(detail)
}

fn share(value: &Value) -> Option<f32> {
    number(value).map(|value| value.clamp(0.0, 1.0))
}

fn convert(json: &Value) -> Material {
    let (core, extensions) = (&json["pbrMetallicRoughness"], &json["extensions"]);
    let older = &extensions[GLOSSINESS];
    let base = if older.is_object() { &older["diffuseFactor"] } else { &core["baseColorFactor"] };
    let ((base_colour, metallic), roughness) = if older.is_object() {
        let (diffuse, specular, gloss) = glossiness_factors(older);
        // Exporters leave the specular colour at its default of white, or at 0.5, on what has a diffuse colour or texture.
        let is_meant = diffuse.max_element() < 0.2 || saturation(specular) > 0.15;
        (if is_meant { glossiness::base_and_metallic(diffuse, specular) } else { (diffuse, 0.0) }, Some(1.0 - gloss))
    } else {
        let own = (colour(base).unwrap_or(Vec3::ONE), share(&core["metallicFactor"]).unwrap_or(1.0));
        (own, share(&core["roughnessFactor"]))
    };
    let name = file::printable(json["name"].as_str().unwrap_or_default());
    let is_metal = metallic >= 0.5 && names_a_metal(&name);
    let transmits = !is_metal && share(&extensions["KHR_materials_transmission"]["transmissionFactor"]) > Some(0.1);
    let is_emptied =
        json["doubleSided"] == true && extensions.is_null() && core.as_object().is_none_or(|own| own.is_empty());
    let ior = number(&extensions["KHR_materials_ior"]["ior"]);
    let alpha = share(&base[3]).unwrap_or(1.0);
    let mut material = Material {
        name,
        is_emptied,
        defined: true,
        surface: Surface {
            gem: None,
            base_colour,
            metallic,
            // A roughness factor that scales a texture is usually left at 1, and the texture may be unreadable.
            roughness: match roughness.unwrap_or(1.0) {
                1.0 if core["metallicRoughnessTexture"].is_object() => 0.3,
                roughness => roughness,
            },
            specular: share(&extensions["KHR_materials_specular"]["specularFactor"]).unwrap_or(1.0),
            texture: None,
            name: String::new(),
            pattern: Default::default(),
            detail: layers(extensions).map(Arc::new),
            opacity: match json["alphaMode"].as_str() {
                Some("BLEND") => Some(Opacity { factor: alpha, cutoff: None }),
                Some("MASK") => Some(Opacity { factor: alpha, cutoff: share(&json["alphaCutoff"]).or(Some(0.5)) }),
                _ => None,
            },
        },
        finish_stated: roughness.is_some_and(|roughness| is_chosen_finish(metallic, roughness)),
        refracts_by: transmits.then_some("KHR_materials_transmission"),
        see_through: json["alphaMode"] == "BLEND" && alpha < NEARLY_OPAQUE,
        ior,
        absorption: attenuation(&extensions["KHR_materials_volume"]),
        ..Material::default()
    };
    // The extension stores 20 / V, and the Abbe number V is (n − 1) / (n_F − n_C).
    if let Some(stored) = number(&extensions["KHR_materials_dispersion"]["dispersion"]) {
        material.dispersion = Some(Dispersion::Relative(stored / 20.0 / F_TO_C_PER_DISPERSION));
    }
    if extensions[WEBGI].is_object() {
        apply_webgi(&extensions[WEBGI], &mut material);
    }
    material
}

/// The diffuse and specular colours, and the glossiness.
fn glossiness_factors(older: &Value) -> (Vec3, Vec3, f32) {
    let [diffuse, specular] = ["diffuseFactor", "specularFactor"].map(|key| colour(&older[key]).unwrap_or(Vec3::ONE));
    (diffuse, specular, share(&older["glossinessFactor"]).unwrap_or(1.0))
}

fn attenuation(volume: &Value) -> Option<Absorption> {
    // Exporters write the largest float for "no attenuation".
    let distance = number(&volume["attenuationDistance"]).filter(|distance| (1e-30..1e30).contains(distance))?;
    let left = colour(&volume["attenuationColor"])?;
    Some(Absorption::PerWorldLength(left.map(|channel| channel.max(1e-6).recip().ln()) / distance))
}

fn apply_webgi(diamond: &Value, material: &mut Material) {
    material.refracts_by = Some(WEBGI);
    if material.name.is_empty() {
        material.name = file::printable(diamond["name"].as_str().unwrap_or_default());
    }
    material.ior = number(&diamond["refractiveIndex"]);
    material.dispersion =
        number(&diamond["dispersion"]).map(|offset| Dispersion::Interval(offset / WEBGI_OFFSET_PER_DISPERSION));
    material.body_colour = Some(Vec3::ONE);
    if let Some(packed) = diamond["color"].as_u64() {
        let [.., red, green, blue] = packed.to_be_bytes();
        let linear = Srgb([red, green, blue]).linear();
        let depth = number(&diamond["absorptionFactor"]).unwrap_or(1.0).clamp(0.0, 100.0);
        material.absorption = Some(Absorption::showing(linear.powf(depth)));
    }
}

fn number(value: &Value) -> Option<f32> {
    value.as_f64().map(|value| value as f32).filter(|value| value.is_finite())
}

fn colour(value: &Value) -> Option<Vec3> {
    Some(Vec3::new(number(&value[0])?, number(&value[1])?, number(&value[2])?).clamp(Vec3::ZERO, Vec3::ONE))
}

fn base_texture(material: &Value) -> Option<&Value> {
    let older = || material.pointer("/extensions/KHR_materials_pbrSpecularGlossiness/diffuseTexture");
    material.pointer("/pbrMetallicRoughness/baseColorTexture").or_else(older)
}

/// The UV set and transform of a material's first texture. Anisotropy takes its direction from these UVs.
pub(super) fn texture_coordinates(material: &Value) -> Option<(u32, DAffine2)> {
    first_texture(material).map(coordinates_of)
}

fn first_texture(material: &Value) -> Option<&Value> {
    let mut others = MAPS.into_iter().chain([GLOSSINESS_MAP, TRANSMISSION_MAP, "/extensions/KHR_materials_anisotropy"]);
    base_texture(material).or_else(|| others.find_map(|pointer| material.pointer(pointer)))
}

fn wrap_of(buffers: &Buffers, texture: &Value) -> [Wrap; 2] {
    let at = |list: &'_ [Value], index: &Value| list.get(index.as_u64()? as usize).cloned();
    let document = buffers.document;
    let sampler = at(&document.textures, &texture["index"]).and_then(|own| at(&document.samplers, &own["sampler"]));
    ["wrapS", "wrapT"].map(|key| match sampler.as_ref().and_then(|own| own[key].as_u64()) {
        Some(33071) => Wrap::Clamp,
        Some(33648) => Wrap::Mirror,
        _ => Wrap::Repeat,
    })
}

/// A texture's UV set, and its `KHR_texture_transform`.
fn coordinates_of(texture: &Value) -> (u32, DAffine2) {
    let transform = &texture["extensions"]["KHR_texture_transform"];
    let pair = |name: &str| Some(DVec2::new(transform[name][0].as_f64()?, transform[name][1].as_f64()?));
    let set = transform["texCoord"].as_u64().or(texture["texCoord"].as_u64()).unwrap_or(0);
    let (scale, offset) = (pair("scale").unwrap_or(DVec2::ONE), pair("offset").unwrap_or_default());
    let angle = -transform["rotation"].as_f64().unwrap_or(0.0);
    (set as u32, DAffine2::from_scale_angle_translation(scale, angle, offset))
}

fn image_of(buffers: &Buffers, texture: &Value) -> Option<usize> {
    let texture = buffers.document.textures.get(texture["index"].as_u64()? as usize)?;
    let extended = || texture["extensions"].as_object()?.values().find_map(|extension| extension["source"].as_u64());
    texture["source"].as_u64().or_else(extended).map(|image| image as usize)
}

fn image_bytes(buffers: &Buffers, index: usize) -> Result<Vec<u8>> {
    let image = item(&buffers.document.images, index, "image")?;
    match image.buffer_view {
        Some(view) => Ok(buffers.view(view.value())?.to_vec()),
        None => buffers.fetch(image.uri.as_deref().context("it has no data")?),
    }
}
