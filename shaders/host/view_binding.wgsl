// The view, for a pass of our own.

@group(1) @binding(0) var<uniform> view: View;
