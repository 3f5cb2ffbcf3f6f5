// For a host that makes no random choice inside a stone.

fn reflected_share(reflectance: f32, throughput: f32, is_tail: bool) -> f32 {
    return reflectance;
}

fn tail_bounces() -> i32 {
    return 0;
}
