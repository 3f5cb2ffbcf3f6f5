// The records of an engine's material: four rows, then a View and a Stone.

// The bake's centre and radius, in the mesh's space.
const SPHERE_ROW = 0u;
// Whether the stones' environment turns with the camera, whether the metal's does, and the exposure.
const LIGHT_ROW = 1u;
// A prop's base colour and roughness. The next row has its metallic, alpha and alpha cutoff.
const SURFACE_ROW = 2u;
const VIEW_ROW = 4u;
