// Written by `npm run rules:float32`. A rule is Z = Σ Re(weight × exp(z) / Π (z − eta)) over nodes z = centre + u, whose
// places and weights a search has chosen. A matrix has an entry for each node.
//
// A rigid rule's centre is RULE_SHIFT × Σw, with w taken at TRIAL_SHIFT, and its weights include exp(u). In the other rules
// each constant is a multiple of the integrand's width at the saddle, plus a SKEWED multiple of width × skew.

const SADDLE_TOLERANCE = 0.07;
const LEAST_SKEW = 0.15;
const CENTRE = 1.3;

#if UP_TO_5
// 5 nodes. Without rounding, log Z is within 1.7e-7 and a mean within 5.9e-7. The terms cancel 3.9-fold.
const TRIAL_SHIFT = 3;
const RULE_SHIFT = 3.792;
const NODE_RE = mat2x4(1.463, 1.211, 0.053, -2.145, -5.924, 0, 0, 0);
const NODE_IM = mat2x4(0.775, 2.825, 5.223, 7.823, 10.73, 0, 0, 0);
const WEIGHT_RE = mat2x4(1.75602568, -2.54683472, 0.8897229, -0.10238184, 0.0034342, 0, 0, 0);
const WEIGHT_IM = mat2x4(1.56110856, 0.05861604, -0.46286494, 0.10438705, -0.0037491, 0, 0, 0);
#endif

#if UP_TO_12
// 6 nodes. Without rounding, log Z is within 3.7e-7 and a mean within 1.3e-6. The terms cancel 4.9-fold.
const TRIAL_SHIFT = 6;
const RULE_SHIFT = 7.476;
const NODE_RE = mat2x4(1.485, 1.086, 0.365, -1.198, -3.767, -7.864, 0, 0);
const NODE_IM = mat2x4(0.931, 2.73, 5.059, 7.92, 11.146, 14.842, 0, 0);
const WEIGHT_RE = mat2x4(1.16460934, -1.86698956, 0.89021116, -0.2139686, 0.02690633, -0.00082076, 0, 0);
const WEIGHT_IM = mat2x4(2.30520485, 0.35777178, -0.96887516, 0.2794567, -0.02134043, -0.0000419, 0, 0);
#endif

#if UP_TO_64
// 6 nodes. Without rounding, log Z is within 3.0e-7 and a mean within 1.0e-6. The terms cancel 3.6-fold.
const RULE_RISE = vec2f(0.709, 1.038);
const NODE_RE = mat2x4(-0.47, -0.354, -0.127, 0.209, 0.647, 1.077, 0, 0);
const SKEWED_NODE_RE = mat2x4(0.926, 0.351, -0.872, -2.91, -6.036, -9.989, 0, 0);
const WEIGHT_RE = mat2x4(0.22567134, 0.2256367, 0.2261497, 0.2244504, 0.22689, 0.2364, 0, 0);
const SKEWED_WEIGHT_RE = mat2x4(0.33060906, 0.32975724, 0.3311413, 0.331095, 0.32094, 0.4135, 0, 0);
const WEIGHT_IM = mat2x4(-0.01860323, -0.05502531, -0.0893607, -0.1234465, -0.155684, -0.0872, 0, 0);
const SKEWED_WEIGHT_IM = mat2x4(0.09009355, 0.28005453, 0.5061271, 0.8087584, 1.17809, 1.299, 0, 0);
#endif

#if UP_TO_65536
// 8 nodes. Without rounding, log Z is within 1.5e-7 and a mean within 4.5e-7. The terms cancel 2.6-fold.
const RULE_RISE = vec2f(0.723, 0.771);
const NODE_RE = mat2x4(-0.502, -0.434, -0.319, -0.193, -0.064, 0.129, 0.315, 0.774);
const SKEWED_NODE_RE = mat2x4(0.67, 0.232, -0.683, -2.163, -4.363, -7.083, -10.283, -11.973);
const WEIGHT_RE = mat2x4(0.23010984, 0.2302384, 0.2299381, 0.2305524, 0.22881, 0.234, 0.227, 0.263);
const SKEWED_WEIGHT_RE = mat2x4(0.24556585, 0.24488294, 0.2464045, 0.2445427, 0.242034, 0.286, -0.156, 0.99);
const WEIGHT_IM = mat2x4(-0.01144616, -0.03074806, -0.04026826, -0.0391586, -0.047142, -0.0739, -0.04, -0.49);
const SKEWED_WEIGHT_IM = mat2x4(0.06904499, 0.21199715, 0.37422434, 0.579161, 0.813407, 0.8958, 0.929, 0.96);
#endif
