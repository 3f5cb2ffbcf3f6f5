// For a host whose `environment` takes directions in the stone's own space. It may also read these two.

var<private> exit_position: vec3f;
var<private> exit_spread: f32;

fn incident_light(position: vec3f, direction: vec3f, spread: f32) -> vec3f {
    exit_position = position;
    exit_spread = spread;
    return environment(direction);
}

fn to_environment(direction: vec3f) -> vec3f {
    return direction;
}
