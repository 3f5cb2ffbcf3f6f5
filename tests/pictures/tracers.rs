//! The tracers, held to a path tracer and to each other.

use crate::fixtures::*;
use gemcube::{
    Gem, Renderer, Settings,
    options::{Cut, Grade, Ior, ShadingPath, Size, Surroundings, Tracer},
};
use gemcube_bake::{FacetMap, GemMesh};
use gemcube_core::internal::{RendererInternals, ShotInternals};
use gemcube_measure::{bench::scenes::SCENES, compare::Scorer, leak::Leak};
use gemcube_model::{Scene, Shape, cut::CATALOGUE};
use gemcube_render::{Context, Gpu};
use glam::{DVec2, DVec3, UVec2, Vec3, Vec4};
use strum::VariantArray;

fn pixels_right(renderer: &Renderer, scene: Scene, settings: &Settings, tracer: Tracer) -> f64 {
    Scorer::new(renderer, &public(&scene), settings).unwrap().pixels_right(tracer).unwrap()
}

/// An outline at the girdle, with a table above it and a culet below.
fn stone_with_outline(outline: &[DVec2]) -> Scene {
    let count = outline.len() as u32;
    let ring = |scale: f64, y: f64| outline.iter().map(move |point| DVec3::new(point.x * scale, y, point.y * scale));
    let positions: Vec<DVec3> =
        ring(1.0, 0.0).chain(ring(0.55, 0.3)).chain([DVec3::Y * 0.3, DVec3::Y * -0.8]).collect();
    let sides = (0..count).map(|a| (a, (a + 1) % count));
    let triangles: Vec<[u32; 3]> = sides
        .flat_map(|(a, b)| {
            [[a, b, count + b], [a, count + b, count + a], [count + a, count + b, 2 * count], [b, a, 2 * count + 1]]
        })
        .collect();
    Scene::of_stone(Shape::from_mesh("outline", GemMesh::new(&positions, &triangles).unwrap()), Gem::diamond())
}

fn notched(radius_of_corner: impl Fn(u32) -> f64) -> Scene {
    let corner = |step: u32| DVec2::from_angle((22.5 * f64::from(step)).to_radians()) * radius_of_corner(step);
    stone_with_outline(&(0..16).map(corner).collect::<Vec<_>>())
}

/// The reference is Mitsuba 3's path tracer on the same scene, with thousands of samples a pixel.
fn baked_gives_the_path_tracers_picture() {
    let mut settings = small(1);
    (settings.sampling.size, settings.sampling.samples) = (Size(UVec2::new(120, 96)), 64);
    settings.framing.eye = Some(DVec3::new(-1.943_340_72, 9.953_915_39, 3.344_697_09));
    settings.framing.target = Some(DVec3::new(2.951_450_3, -2.283_062_16, 0.897_301_585));
    (settings.framing.up, settings.framing.fov) = (Some(DVec3::NEG_Z), 13.0);
    (settings.tracing.tracer, settings.tracing.bounces) = (Tracer::Baked, 64);
    (settings.materials.ior, settings.materials.dispersion) = (Some(Ior::Single(1.76)), Some(0.0));
    settings.light.env = data("lobes.exr").display().to_string();
    let reference = image::open(data("lopsided-mitsuba.exr")).unwrap().into_rgba32f();
    let reference: Vec<Vec4> = reference.pixels().map(|pixel| pixel.0.into()).collect();
    let error = error(&draw(&renderer(), &scene(data("lopsided.glb")), &settings), &reference);
    assert!(error < 0.02, "{error}");
}

fn each_tracer_is_as_right_as_its_method_allows() {
    let (renderer, mut settings) = (renderer(), small(64));
    settings.tracing.surroundings = Surroundings::None;
    let expected = [
        (Tracer::Baked, 99.8..101.0),
        (Tracer::Sdf, 97.0..101.0),
        (Tracer::Distance, 88.0..99.0),
        (Tracer::Cheap, 0.0..20.0),
    ];
    for (tracer, range) in expected {
        let right = pixels_right(&renderer, scene("round"), &settings, tracer);
        assert!(range.contains(&right), "{tracer}: {right}");
    }
}

fn baked_is_right_on_stones_that_are_not_convex() {
    let dented = notched(|step| if step % 3 == 0 { 0.91 } else { 1.0 });
    let cleft = notched(|step| if step == 0 { 0.5 } else { 1.0 });
    assert_ne!(FacetMap::new(&cleft.shapes[0].mesh).cleft(), Vec3::ZERO);
    for scene in [dented, cleft] {
        let right = pixels_right(&renderer(), scene, &small(96), Tracer::Baked);
        assert!(right > 99.0, "{right}");
    }
}

#[test]
fn auto_takes_baked_then_sdf_for_an_unbaked_cut_and_exact_for_a_failed_bake() {
    let auto = |scene: &Scene, baked: bool| {
        let renderer = if baked { renderer() } else { renderer().without_baking() };
        let shot = renderer.prepare(&public(scene), &small(1)).unwrap();
        (shot.drawing().tracers()[0], !shot.notes().is_empty())
    };
    let starfish = notched(|step| if step % 2 == 0 { 0.3 } else { 1.0 });
    assert_eq!(auto(&scene("round"), true), (Tracer::Baked, false));
    assert_eq!(auto(&scene("round"), false), (Tracer::Sdf, true));
    assert_eq!(auto(&starfish, true), (Tracer::Exact, true));
}

#[test]
fn both_shading_paths_and_both_kinds_of_table_give_one_picture() {
    let (renderer, round, mut settings) = (renderer(), scene("round"), small(32));
    let other_tables = {
        FORM.set(crate::fixtures::Form::GPU_IN_MOTION);
        crate::fixtures::renderer()
    };
    for tracer in [Tracer::Baked, Tracer::Exact] {
        (settings.tracing.tracer, settings.tracing.path) = (tracer, ShadingPath::Compute);
        let want = draw(&renderer, &round, &settings);
        assert!(error(&draw(&other_tables, &round, &settings), &want) < 1e-3);
        settings.tracing.path = ShadingPath::Fragment;
        assert!(error(&draw(&renderer, &round, &settings), &want) < 1e-3);
    }
}

fn baked_stays_right_among_many_facets() {
    let right = pixels_right(&renderer(), SCENES[3].1().unwrap(), &small(48), Tracer::Baked);
    assert!(right > 99.0, "{right}");
}

fn a_lowered_critical_angle_keeps_more_light_in_a_badly_cut_stone() {
    let tier = |degrees: f64, distance: f64| {
        (0..8).map(move |step| {
            DVec3::Y.rotate_z(f64::to_radians(degrees)).rotate_y(f64::from(step * 45).to_radians()).extend(distance)
        })
    };
    // A pavilion of 20° is a window: light falls straight through it.
    let shallow = solid(tier(160.0, 0.35).chain(tier(35.0, 0.6)).chain([DVec3::Y.extend(0.2)]));
    let suggested = Leak::of(&shallow.shapes[0], 2.417).suggested_critical_angle;
    assert!(suggested.is_some() && Leak::of(&scene("round").shapes[0], 2.417).suggested_critical_angle.is_none());

    let lit_from_above = lit_by(|direction| Vec3::splat(f32::from(direction.y > 0.0)));
    let mut settings = small(32);
    settings.framing.eye = Some(DVec3::Y * 9.0);
    let physical = mean(&draw(&lit_from_above, &shallow, &settings)).y;
    settings.tracing.critical_angle = suggested;
    let lowered = mean(&draw(&lit_from_above, &shallow, &settings)).y;
    assert!(lowered > 1.25 * physical, "{lowered} against {physical}");
}

fn the_bvh_draws_within_the_limits_that_phones_have() {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let descriptor =
        wgpu::DeviceDescriptor { required_limits: wgpu::Limits::downlevel_defaults(), ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    let on_phone = Renderer::from_context(Context::with_tables(Gpu::new(&device, &queue), FORM.get().tables));
    let mut settings = small(24);
    (settings.tracing.tracer, settings.tracing.surroundings) = (Tracer::Exact, Surroundings::Baked);
    let want = draw(&renderer(), &scene("round"), &settings);
    assert!(error(&draw(&on_phone, &scene("round"), &settings), &want) < 1e-3);

    let ring = scene("ring");
    let baked = draw(&on_phone, &ring, &settings);
    // A phone has no 64-bit atomics, and its own rasteriser puts an edge a little elsewhere.
    let gap = error(&baked, &draw(&renderer(), &ring, &settings));
    assert!(gap < 0.01, "{gap}");
    settings.tracing.surroundings = Surroundings::Traced;
    assert!(on_phone.prepare(&public(&ring), &settings).unwrap().notes()[0].contains("storage buffers"));
    assert_eq!(draw(&on_phone, &ring, &settings), baked);
}

#[test]
fn baked_and_sdf_agree_with_exact_on_every_cut_at_every_grade() {
    let (renderer, mut settings) = (renderer(), small(24));
    // Paths part for good at their first difference, so a few bounces show the most.
    (settings.tracing.bounces, settings.tracing.surroundings) = (3, Surroundings::None);
    for cut in &CATALOGUE {
        for &grade in Grade::VARIANTS {
            let mut make = Cut::default();
            (make.cut_grade, make.symmetry) = (grade, grade);
            let scene = public(&Scene::of_stone(cut.design(&make).unwrap().shape().unwrap(), Gem::diamond()));
            let mut scorer = Scorer::new(&renderer, &scene, &settings).unwrap();
            for (tracer, least) in [(Tracer::Baked, 97.0), (Tracer::Sdf, 85.0)] {
                let right = scorer.pixels_right(tracer).unwrap();
                assert!(right > least, "{} at {grade}: {tracer} has {right:.1}% of pixels right", cut.name);
            }
        }
    }
}

in_every_form!(
    baked_gives_the_path_tracers_picture,
    each_tracer_is_as_right_as_its_method_allows,
    baked_is_right_on_stones_that_are_not_convex,
    baked_stays_right_among_many_facets,
    a_lowered_critical_angle_keeps_more_light_in_a_badly_cut_stone,
    the_bvh_draws_within_the_limits_that_phones_have,
);
