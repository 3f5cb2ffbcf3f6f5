//! The constants and offsets that a page's scripts need. They travel in the folder, so that no script holds a copy and
//! a stored folder keeps its own.

use crate::shaders::Layouts;
use anyhow::Result;
use gemcube_bake::internal::Bvh;
use gemcube_model::{Absorption, cut::MIN_BRILLIANT_IOR};
use gemcube_render::page::{self, PageScene, PropRecord, PropTree};
use serde_json::{Value, json};
use std::collections::BTreeMap;

pub fn constants() -> Value {
    json!({
        "faceUpPath": Absorption::FACE_UP_PATH,
        "leastTransmitted": Absorption::LEAST_TRANSMITTED,
        "neighbourPath": page::NEIGHBOUR_PATH,
        "minBrilliantIor": MIN_BRILLIANT_IOR,
        "opaque": page::OPAQUE,
        "bloomSide": page::BLOOM_SIDE,
        "bloomLevels": page::BLOOM_LEVELS,
        "glintPatch": page::GLINT_PATCH,
        "denoiserSpacings": page::DENOISER_SPACINGS,
    })
}

/// What `prop-tree.js` builds the props' BVH by.
pub fn tree(tree: &PropTree, max_triangles: usize) -> Value {
    json!({
        "cell": tree.cell, "sides": tree.sides, "maxTriangles": max_triangles,
        "maxPending": Bvh::MAX_PENDING, "boxMargin": Bvh::BOX_MARGIN,
        "leastHalfSize": Bvh::LEAST_HALF_SIZE, "reach": Bvh::REACH, "nowhere": Bvh::NOWHERE,
        "normalSteps": PropTree::NORMAL_STEPS, "normalStride": PropTree::NORMAL_STRIDE,
    })
}

/// Offsets and lengths are in floats.
pub fn layout(layouts: &Layouts, page_scene: &PageScene) -> Result<Value> {
    let row = |name: &str| layouts.constant(name).map(|row| 4 * row);
    Ok(json!({
        "attributes": layouts.attributes,
        "placementLength": size_of::<page::Placement>() / 4,
        "surface": BTreeMap::from(PropRecord::PLACES),
        "piece": page_scene.piece.as_ref().map(|piece| BTreeMap::from(page::piece_places(&piece.record))),
        "engine": {
            "sphere": row("SPHERE_ROW")?, "light": row("LIGHT_ROW")?, "surface": row("SURFACE_ROW")?, "view": row("VIEW_ROW")?,
        },
    }))
}
