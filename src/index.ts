export { InvalidRowError } from './batch/invalid-row.js';
export { RowStatus, SUM_TOLERANCE } from './batch/limits.js';
export type {
  CallOptions,
  Distributions,
  DrawOptions,
  FloatArray,
  MethodOptions,
  NumberArray,
  ParameterName,
  Precision,
  Progress,
} from './batch/types.js';
export type { BernoulliOutput, BernoulliParameter, ContinuousBernoulli } from './engine/bernoulli.js';
export { continuousBernoulli } from './engine/bernoulli.js';
export { checkWgsl } from './engine/check-wgsl.js';
export { createEngine } from './engine/engine.js';
export { etaFromMeanSync, evaluateSync, klDivergenceSync } from './engine/evaluate-sync.js';
export type { LinearArguments, LinearKernelOptions, LinearOutput } from './engine/linear.js';
export { evaluateLinear, prepareLinear } from './engine/linear.js';
export type { DataSet, Fit, FitArguments } from './engine/maximum-likelihood.js';
export { maximumLikelihood, prepareMaximumLikelihood } from './engine/maximum-likelihood.js';
export type { UncheckedKernel } from './engine/prepare-sync.js';
export { checkKernel, prepareSync } from './engine/prepare-sync.js';
export type { Engine, EngineOptions, MethodArguments } from './engine/types.js';
export { DeviceLostError, DriverError } from './gpu/errors.js';
export type { AdapterSummary, BufferArgument, KernelCheck, KernelOf, Layout } from './gpu/types.js';
export type {
  Batch,
  EncodeArguments,
  EvaluateOptions,
  Kernel,
  KernelOptions,
  MixtureOutput,
  OutputName,
  Results,
} from './operations/batch.js';
export type { BernoulliBatch } from './operations/bernoulli/bernoulli.js';
export type { LinearBatch } from './operations/linear.js';
