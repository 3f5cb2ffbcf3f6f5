// The view's uniform binding, in gemcube's own passes.

@group(1) @binding(0) var<uniform> view: View;
