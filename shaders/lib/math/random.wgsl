// Threefry-4x32 with 12 rounds (Salmon, Moraes, Dror and Shaw, 2011). Its output depends on the key and the counter
// alone, so a draw is the same wherever its row falls in a dispatch.

fn rotated(words: vec2u, distances: vec2u) -> vec2u {
  return (words << distances) | (words >> (32u - distances));
}

fn twoRounds(words: vec4u, distances: vec4u) -> vec4u {
  let firstSums = words.xz + words.yw;
  let first = rotated(words.yw, distances.xy) ^ firstSums;
  let secondSums = firstSums + first.yx;
  let second = rotated(first.yx, distances.zw) ^ secondSums;
  return vec4u(secondSums.x, second.y, secondSums.y, second.x);
}

fn threefry(key: vec4u, counter: vec4u) -> vec4u {
  let parity = 0x1bd11bdau ^ key.x ^ key.y ^ key.z ^ key.w;
  var words = twoRounds(twoRounds(counter + key, vec4u(10u, 26u, 11u, 21u)), vec4u(13u, 27u, 23u, 5u));
  words += vec4u(key.yzw, parity + 1u);
  words = twoRounds(twoRounds(words, vec4u(6u, 20u, 17u, 11u)), vec4u(25u, 10u, 18u, 20u));
  words += vec4u(key.zw, parity, key.x + 2u);
  words = twoRounds(twoRounds(words, vec4u(10u, 26u, 11u, 21u)), vec4u(13u, 27u, 23u, 5u));
  return words + vec4u(key.w, parity, key.x, key.y + 3u);
}

// Strictly between 0 and 1.
fn uniformsOf(words: vec4u) -> vec4f {
  return min((vec4f(words) + 0.5) * (1.0 / 4294967296.0), vec4f(0.99999994));
}

// xoshiro128+ (Blackman and Vigna), at a third of Threefry's cost a word.
fn nextWord(state: ptr<function, vec4u>) -> u32 {
  let old = *state;
  let mixed = old.zw ^ old.xy;
  *state = vec4u(old.xy ^ mixed.yx, mixed.x ^ (old.y << 9u), (mixed.y << 11u) | (mixed.y >> 21u));
  return old.x + old.w;
}
