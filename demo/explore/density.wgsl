// Follows the text of wgsl({ parts: 3 }), which declares cc_logLikelihood. Its twin is cpu-painter.ts.

struct Parameters {
  eta: vec4f,
  // The Dirichlet's alpha, and then the log of its normalizer.
  dirichlet: vec4f,
}

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var palette: texture_1d<f32>;

override BANDS_PER_DOUBLING: f32;
override LOWEST_DOUBLING: f32;
override LEAST_SHARE: f32;

struct Corner {
  @builtin(position) position: vec4f,
  @location(0) shares: vec3f,
}

// One triangle that covers the whole picture. The page clips it to the simplex.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> Corner {
  let across = f32(index & 1u) * 2.0;
  let down = f32(index & 2u);
  let shares = vec3f(1.0 - down, down / 2.0 - (across - 0.5), down / 2.0 + (across - 0.5));
  return Corner(vec4f(2.0 * across - 1.0, 1.0 - 2.0 * down, 0.0, 1.0), shares);
}

fn inside(shares: vec3f) -> vec3f {
  let excess = max(shares - LEAST_SHARE, vec3f(0.0));
  return LEAST_SHARE + (1.0 - 3.0 * LEAST_SHARE) * excess / (excess.x + excess.y + excess.z);
}

fn colourOf(logDensity: f32) -> vec4f {
  let band = round((logDensity / log(2.0) - LOWEST_DOUBLING) * BANDS_PER_DOUBLING);
  return textureLoad(palette, u32(clamp(band, 0.0, f32(textureDimensions(palette) - 1u))), 0);
}

@fragment
fn cc(@location(0) shares: vec3f) -> @location(0) vec4f {
  let x = inside(shares);
  let eta = parameters.eta;
  return colourOf(cc_logLikelihood(array(eta.x, eta.y, eta.z), array(x.x, x.y, x.z)));
}

@fragment
fn dirichlet(@location(0) shares: vec3f) -> @location(0) vec4f {
  return colourOf(dot(parameters.dirichlet.xyz - 1.0, log(inside(shares))) - parameters.dirichlet.w);
}
