// For a shot with no milky stone.

fn branch_at_milky_stone(point: vec3f, incoming: vec3f, normal: vec3f) {}
