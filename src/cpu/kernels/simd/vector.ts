// biome-ignore-all lint/complexity/noStaticOnlyClass: the compiler looks for the operators of vectors in this class.

// Takes the place of the file of this name in AssemblyScript's library, to give vectors their operators.
// The build defines REAL_BITS as 32 or 64.

export type Lanes = v128;
export type Mask = v128;
export type Words = v128;

@final
@unmanaged
export abstract class V128 {
  @inline @operator('+') static add(a: Lanes, b: Lanes): Lanes {
    return REAL_BITS === 32 ? f32x4.add(a, b) : f64x2.add(a, b);
  }

  @inline @operator('-') static subtract(a: Lanes, b: Lanes): Lanes {
    return REAL_BITS === 32 ? f32x4.sub(a, b) : f64x2.sub(a, b);
  }

  @inline @operator('*') static multiply(a: Lanes, b: Lanes): Lanes {
    return REAL_BITS === 32 ? f32x4.mul(a, b) : f64x2.mul(a, b);
  }

  @inline @operator('/') static divide(a: Lanes, b: Lanes): Lanes {
    return REAL_BITS === 32 ? f32x4.div(a, b) : f64x2.div(a, b);
  }

  @inline @operator.prefix('-') static negate(a: Lanes): Lanes {
    return REAL_BITS === 32 ? f32x4.neg(a) : f64x2.neg(a);
  }

  @inline @operator('<') static less(a: Lanes, b: Lanes): Mask {
    return REAL_BITS === 32 ? f32x4.lt(a, b) : f64x2.lt(a, b);
  }

  @inline @operator('<=') static lessOrEqual(a: Lanes, b: Lanes): Mask {
    return REAL_BITS === 32 ? f32x4.le(a, b) : f64x2.le(a, b);
  }

  @inline @operator('>') static greater(a: Lanes, b: Lanes): Mask {
    return REAL_BITS === 32 ? f32x4.gt(a, b) : f64x2.gt(a, b);
  }

  @inline @operator('>=') static greaterOrEqual(a: Lanes, b: Lanes): Mask {
    return REAL_BITS === 32 ? f32x4.ge(a, b) : f64x2.ge(a, b);
  }

  @inline @operator('==') static equal(a: Lanes, b: Lanes): Mask {
    return REAL_BITS === 32 ? f32x4.eq(a, b) : f64x2.eq(a, b);
  }

  @inline @operator('!=') static unequal(a: Lanes, b: Lanes): Mask {
    return REAL_BITS === 32 ? f32x4.ne(a, b) : f64x2.ne(a, b);
  }
}
