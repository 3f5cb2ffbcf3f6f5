//! The round brilliant: a table, 8 stars, 8 bezels, 16 upper and 16 lower halves, 8 pavilion mains,
//! and a girdle.

use glam::{DVec3, DVec4};

const GIRDLE_FACETS: u32 = 64;

/// Angles are the mains', in degrees; the rest are in per cent.
pub struct Round {
    /// Corner to corner, of the diameter.
    pub table: f64,
    pub crown_angle: f64,
    pub pavilion_angle: f64,
    /// Its thickness at the mains, of the diameter.
    pub girdle: f64,
    /// Of the way from the table's edge to the girdle.
    pub star: f64,
    /// Of the way from the girdle to the culet.
    pub lower_half: f64,
}

impl Default for Round {
    fn default() -> Self {
        Self { table: 57.0, crown_angle: 34.5, pavilion_angle: 40.75, girdle: 3.0, star: 50.0, lower_half: 77.0 }
    }
}

impl Round {
    pub fn planes(&self) -> Vec<DVec4> {
        let at = |degrees: f64, radius: f64, y: f64| DVec3::new(radius, y, 0.0).rotate_y(degrees.to_radians());
        let (table, edge) = (self.table / 100.0, self.girdle / 100.0);
        let between_mains = 22.5f64.to_radians().cos();
        // The heights of the mains, at a distance from the axis along one.
        let crown = |reach: f64| edge + (1.0 - reach) * self.crown_angle.to_radians().tan();
        let pavilion = |reach: f64| -edge - (1.0 - reach) * self.pavilion_angle.to_radians().tan();
        let star = table * between_mains + self.star / 100.0 * (1.0 - table * between_mains);
        let lower = 1.0 - self.lower_half / 100.0;

        let mut planes = vec![DVec3::Y.extend(crown(table))];
        for main in (0..8).map(|step| 45.0 * f64::from(step)) {
            let (top, bottom, corner) = (at(main, 1.0, edge), at(main, 1.0, -edge), at(main, table, crown(table)));
            let star_tip = |side: f64| at(main + side, star, crown(star * between_mains));
            let lower_tip = |side: f64| at(main + side, lower, pavilion(lower * between_mains));
            planes.push(through([corner, star_tip(22.5), at(main + 45.0, table, crown(table))]));
            planes.push(through([top, corner, star_tip(22.5)]));
            planes.push(through([bottom, lower_tip(-22.5), lower_tip(22.5)]));
            for side in [-22.5, 22.5] {
                planes.push(through([top, star_tip(side), at(main + side, 1.0, edge)]));
                planes.push(through([bottom, lower_tip(side), at(main + side, 1.0, -edge)]));
            }
        }
        let step = 360.0 / f64::from(GIRDLE_FACETS);
        let girdle = |facet: u32| at((f64::from(facet) + 0.5) * step, 1.0, 0.0).extend((step / 2.0).to_radians().cos());
        planes.extend((0..GIRDLE_FACETS).map(girdle));
        planes
    }
}

/// The plane through three points, facing away from the origin.
fn through([a, b, c]: [DVec3; 3]) -> DVec4 {
    let normal = (b - a).cross(c - a).normalize();
    normal.extend(normal.dot(a)) * normal.dot(a).signum()
}
