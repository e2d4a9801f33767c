export { InvalidRowError } from './batch/invalid-row.js';
export { RowStatus, SUM_TOLERANCE } from './batch/limits.js';
export type {
  Batch,
  CallOptions,
  DataSet,
  Distributions,
  DrawOptions,
  EvaluateOptions,
  Fit,
  FloatArray,
  MethodOptions,
  NumberArray,
  OutputName,
  ParameterName,
  Progress,
  Results,
} from './batch/types.js';
export { continuousBernoulli } from './bernoulli/bernoulli.js';
export type { BernoulliBatch, BernoulliOutput, BernoulliParameter, ContinuousBernoulli } from './bernoulli/types.js';
export { evaluateSync } from './cpu/backend.js';
export { createEngine } from './engine/engine.js';
export type { Engine, EngineOptions } from './engine/types.js';
export { DeviceLostError } from './gpu/errors.js';
export type {
  AdapterSummary,
  BufferArgument,
  EncodeArguments,
  FitArguments,
  Kernel,
  KernelOf,
  KernelOptions,
  MethodArguments,
} from './gpu/types.js';
export { evaluateLinear, prepareLinear } from './linear/linear.js';
export type { LinearArguments, LinearBatch, LinearKernelOptions, LinearOutput } from './linear/types.js';
export { maximumLikelihood, prepareMaximumLikelihood } from './maximum-likelihood.js';
