//! The baker as its users see it, held to ray casts that share none of its code.

use gemcube_bake::{Bake, Baker, Error, FacetMap, GemMesh, cube, wgpu};
use glam::{DVec3, Vec3};
use proptest::{prelude::*, test_runner::RngSeed};
use std::sync::LazyLock;

type Soup = (Vec<DVec3>, Vec<[u32; 3]>);

static BAKER: LazyLock<Baker> = LazyLock::new(|| {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter =
        pollster::block_on(instance.request_adapter(&Default::default())).expect("these tests need an adapter");
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    Baker::new(&device, &queue)
});

/// A skewed stone with no symmetry, away from the origin. It is convex unless `dents` moves its girdle.
fn lopsided(seed: u64, dents: f64) -> Soup {
    let mut random = fastrand::Rng::with_seed(seed);
    let sides = random.u32(5..20);
    let turns: Vec<f64> = (0..sides)
        .map(|side| (f64::from(side) + 0.5 * random.f64()) / f64::from(sides) * std::f64::consts::TAU)
        .collect();
    let mut points: Vec<DVec3> =
        turns.iter().map(|&turn| DVec3::X.rotate_y(turn) * (1.0 - dents * random.f64())).collect();
    points.extend(turns.iter().map(|&turn| DVec3::new(0.5, 0.35, 0.0).rotate_y(turn)));
    points.extend([DVec3::Y * 0.35, DVec3::new(0.2, -0.8, 0.1)]);
    let (skew, stretch) = (random.f64() * 0.4, 1.0 + random.f64());
    let moved = |point: &DVec3| {
        DVec3::new(point.x * stretch + skew * point.y, point.y, point.z).rotate_x(0.7) * 3.0
            + DVec3::new(5.0, -2.0, 1.0)
    };
    let pairs = (0..sides).map(|a| (a, (a + 1) % sides));
    let triangles = pairs.flat_map(|(a, b)| {
        [[a, b, sides + b], [a, sides + b, sides + a], [sides + a, sides + b, 2 * sides], [b, a, 2 * sides + 1]]
    });
    (points.iter().map(moved).collect(), triangles.collect())
}

fn mesh((positions, triangles): &Soup) -> GemMesh {
    GemMesh::new(positions, triangles).unwrap()
}

/// The distance to the nearest triangle and its normal, by testing every one.
fn cast((positions, triangles): &Soup, origin: DVec3, direction: DVec3) -> (f64, Vec3) {
    let hit = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|i| positions[i as usize] - origin);
        let normal = (b - a).cross(c - a).normalize();
        let is_inside = [a.cross(b), b.cross(c), c.cross(a)].iter().all(|edge| edge.dot(direction) >= 0.0);
        is_inside.then(|| (normal.dot(a) / normal.dot(direction), normal.as_vec3()))
    };
    triangles
        .iter()
        .filter_map(hit)
        .filter(|hit| hit.0 > 0.0)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .expect("the stone is closed")
}

fn directions(seed: u64) -> impl Iterator<Item = Vec3> {
    let mut random = fastrand::Rng::with_seed(seed);
    std::iter::repeat_with(move || (Vec3::new(random.f32(), random.f32(), random.f32()) - 0.5).normalize()).take(500)
}

#[test]
fn every_face_of_a_lopsided_stones_bake_agrees_with_ray_casts() {
    const SIZE: usize = 64;
    let soup = lopsided(1, 0.1);
    let bake = BAKER.bake(&mesh(&soup), SIZE as u32).unwrap();
    for (face, texels) in bake.texels().chunks(SIZE * SIZE).enumerate() {
        let is_right = |(texel, value): &(usize, &[half::f16; 4])| {
            let [s, t] = [texel % SIZE, texel / SIZE].map(|step| (step as f64 + 0.5) / SIZE as f64 * 2.0 - 1.0);
            // Vulkan's table of faces, written out again so that a fault in ours cannot hide.
            let direction =
                [[1.0, -t, -s], [-1.0, -t, s], [s, 1.0, t], [s, -1.0, -t], [s, -t, 1.0], [-s, -t, -1.0]][face];
            let (distance, normal) = cast(&soup, bake.centre(), DVec3::from(direction).normalize());
            glam::Vec4::from(value.map(f32::from))
                .abs_diff_eq((-normal).extend((distance / bake.radius()) as f32), 2e-3)
        };
        let right = texels.iter().enumerate().filter(is_right).count();
        assert!(right as f32 > 0.997 * texels.len() as f32, "face {face}: {right}");
    }
}

#[test]
fn a_bake_reads_back_as_it_was_written() {
    let bake = BAKER.bake(&mesh(&lopsided(2, 0.1)), 32).unwrap();
    assert!(bake.to_ktx2_compressed().len() < bake.to_ktx2().len());
    assert!([bake.to_ktx2(), bake.to_ktx2_compressed()].iter().all(|file| Bake::from_ktx2(file).unwrap() == bake));
}

const VERSION_1: &[u8] = include_bytes!("data/version-1.ktx2");

#[test]
fn a_bake_of_format_version_1_opens_whole() {
    let (soup, bake) = (lopsided(1, 0.1), Bake::from_ktx2(VERSION_1).unwrap());
    assert!(bake.fits(&mesh(&soup)) && bake.facets().share_of_paths_right(&mesh(&soup)) > 0.98);
    let fresh = BAKER.bake(&mesh(&soup), bake.resolution()).unwrap();
    let same = bake
        .texels()
        .iter()
        .zip(fresh.texels())
        .filter(|(a, b)| a.iter().zip(*b).all(|(a, b)| (*a - *b).to_f32().abs() < 2e-3));
    assert!(same.count() as f32 > 0.99 * fresh.texels().len() as f32);
}

#[test]
fn a_newer_version_is_refused_by_name() {
    let mut file = VERSION_1.to_vec();
    let at = file.windows(11).position(|bytes| bytes == br#""version":1"#).unwrap();
    file[at + 10] = b'7';
    assert!(matches!(Bake::from_ktx2(&file), Err(Error::NewerVersion(7))));
}

#[test]
fn a_bake_fits_its_own_mesh_in_any_order_and_no_other() {
    let (positions, mut triangles) = lopsided(3, 0.1);
    let own = mesh(&(positions.clone(), triangles.clone()));
    let bake = BAKER.bake(&own, 16).unwrap();
    triangles.reverse();
    let turned = positions.iter().map(|&point| (point - own.centre()).rotate_y(0.05) + own.centre()).collect();
    assert!(bake.fits(&mesh(&(positions, triangles.clone()))));
    assert!(!bake.fits(&mesh(&(turned, triangles))) && !bake.fits(&mesh(&lopsided(4, 0.1))));
}

#[test]
fn what_is_no_solid_is_refused_with_its_cause() {
    let corners = [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::NAN];
    assert!(matches!(GemMesh::new(&corners, &[]), Err(Error::Flat)));
    assert!(matches!(GemMesh::new(&corners, &[[0, 1, 2]]), Err(Error::Flat)));
    assert!(matches!(GemMesh::new(&corners, &[[0, 1, 3]]), Err(Error::NotFinite(3))));
    assert!(matches!(GemMesh::new(&corners, &[[0, 1, 9]]), Err(Error::IndexOutOfRange { index: 9, vertices: 4 })));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_texels_direction_falls_in_that_texel(size in 1u32..300, pick: usize) {
        let texel = pick % cube::texel_count(size);
        prop_assert_eq!(cube::texel(cube::direction(texel, size), size), texel);
    }

    #[test]
    fn the_facet_under_a_direction_is_exact_at_any_resolution(seed: u64, widest in 8u32..128) {
        let soup = lopsided(seed, 0.1);
        let (mesh, map) = (mesh(&soup), FacetMap::no_wider_than(&mesh(&soup), widest));
        for direction in directions(seed) {
            let (distance, normal) = cast(&soup, mesh.centre(), direction.as_dvec3());
            let plane = map.facet_toward(direction);
            prop_assert!(plane.truncate().distance(normal) < 1e-3);
            prop_assert!((f64::from(plane.w / plane.truncate().dot(direction)) - distance / mesh.radius()).abs() < 1e-4);
        }
    }

    #[test]
    fn the_walk_finds_the_true_exit_of_a_convex_stone(seed: u64) {
        let soup = lopsided(seed, 0.0);
        let (mesh, map) = (mesh(&soup), FacetMap::new(&mesh(&soup)));
        for (toward_start, direction) in directions(seed).zip(directions(!seed)) {
            let start = toward_start.as_dvec3() * 0.99 * cast(&soup, mesh.centre(), toward_start.as_dvec3()).0;
            let (distance, _) = cast(&soup, mesh.centre() + start, direction.as_dvec3());
            let walked = map.exit((start / mesh.radius()).as_vec3(), direction).0;
            prop_assert!((f64::from(walked) - distance / mesh.radius()).abs() < 2e-3);
        }
    }

    #[test]
    fn an_unwelded_miswound_holed_stone_of_any_size_is_mended(seed: u64, exponent in -6i32..6) {
        let (positions, triangles) = lopsided(seed, 0.0);
        let (clean, scale, mut random) = (mesh(&(positions.clone(), triangles.clone())), 10f64.powi(exponent), fastrand::Rng::with_seed(seed));
        let hole = random.usize(..triangles.len());
        let kept = triangles.iter().enumerate().filter(|&(number, _)| number != hole);
        let wound = kept.flat_map(|(_, &[a, b, c])| if random.bool() { [a, b, c] } else { [a, c, b] });
        let corners: Vec<DVec3> = wound.map(|i| positions[i as usize] * scale).collect();
        let loose: Vec<[u32; 3]> = (0..corners.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
        let mended = mesh(&(corners, loose));
        prop_assert_eq!((mended.planes().len(), mended.repairs().filled_holes), (clean.planes().len(), 1));
        prop_assert!((mended.volume() / scale.powi(3) / clean.volume() - 1.0).abs() < 1e-6);
    }

    #[test]
    fn t_junctions_around_a_finer_region_leave_the_stone_as_it_was(seed: u64, region in 0usize..5) {
        let (mut positions, coarse) = lopsided(seed, 0.0);
        let (clean, mut random) = (mesh(&(positions.clone(), coarse.clone())), fastrand::Rng::with_seed(seed));
        let mut triangles = Vec::new();
        // Every fourth triangle from the third on is the table, and from the fourth on the pavilion.
        for (number, &[a, b, c]) in coarse.iter().enumerate() {
            if number % 4 != region && (region < 4 || random.bool()) {
                triangles.push([a, b, c]);
                continue;
            }
            let [ab, bc, ca] = [(a, b), (b, c), (c, a)].map(|(from, to)| {
                positions.push(positions[from as usize].midpoint(positions[to as usize]));
                positions.len() as u32 - 1
            });
            triangles.extend([[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]);
        }
        let mended = mesh(&(positions, triangles));
        prop_assert_eq!((mended.planes().len(), mended.repairs().filled_holes), (clean.planes().len(), 0));
        prop_assert!((mended.volume() / clean.volume() - 1.0).abs() < 1e-9);
    }

    #[test]
    fn a_damaged_bake_is_refused_or_safe_to_walk(seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        prop_assert!(Bake::from_ktx2(&VERSION_1[..random.usize(..VERSION_1.len())]).is_err());
        for reach in [100, 400, VERSION_1.len()].repeat(30) {
            let mut file = VERSION_1.to_vec();
            file[random.usize(..reach)] = random.u8(..);
            if let Ok(bake) = Bake::from_ktx2(&file) {
                prop_assert!(directions(seed).all(|direction| bake.facets().facet_toward(direction).is_finite()));
            }
        }
    }
}
