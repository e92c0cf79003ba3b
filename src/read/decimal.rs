//! Reading decimals such as `-12.375` with no loop over their digits, whose end a processor cannot predict.

use bytemuck::cast;
use wide::{i16x8, u8x16, u16x8};

/// The most digits and marks that are read at once.
const LANES: usize = 16;
const LONGEST: usize = 2 * LANES;

/// The text that ends where a cell does. It has a byte to spare for a sign, or for shifting.
pub(super) type Window = [u8; LONGEST + 1];

const POWERS_OF_TEN: [f64; LANES] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

/// The number in the last `length` bytes of `window`, and its number of decimals if it has a mark.
///
/// `None` unless those are an optional `-`, at most one `mark`, and digits that fit in 64 bits.
#[inline(always)]
pub(super) fn read_decimal(window: &Window, length: usize, mark: u8) -> Option<(f64, Option<usize>)> {
    let is_negative = *window[1..].get(LONGEST.wrapping_sub(length))? == b'-';
    let length = length - usize::from(is_negative);
    let (magnitude, decimals) = if length <= LANES {
        // With a mark there are at most 15 digits. Both operands are then exact, so the quotient is correctly rounded.
        let ([whole], decimals) = digits::<1>(window, length, mark)?;
        (whole as i64 as f64 / POWERS_OF_TEN[decimals.unwrap_or(0) % LANES], decimals)
    } else {
        let ([low, high], decimals) = digits::<2>(window, length, mark)?;
        let whole = high.checked_mul(10u64.pow(LANES as u32))?.checked_add(low)?;
        (over_power_of_ten(whole, decimals.unwrap_or(0) as u32)?, decimals)
    };
    Some((f64::from_bits(magnitude.to_bits() | u64::from(is_negative) << 63), decimals))
}

/// The last `length` bytes of `window` and their number as one key, if they are few enough.
#[inline(always)]
pub(super) fn short_key(window: &Window, length: usize) -> Option<u128> {
    (length < LANES).then(|| cast::<_, u128>(part(window, 0) & last(length, 0)).to_le() | length as u128)
}

/// The value of each 16 digits, from the last, and the number of digits after the mark if there is one.
#[inline(always)]
fn digits<const PARTS: usize>(window: &Window, length: usize, mark: u8) -> Option<([u64; PARTS], Option<usize>)> {
    let (zero, mut others, mut marks) = (u8x16::splat(b'0'), 0, 0);
    for index in 0..PARTS {
        let (bytes, shift) = (part(window, index * LANES), LANES - index * LANES);
        others |= ((bytes - zero).max(u8x16::splat(10)).simd_eq(bytes - zero)).to_bitmask() << shift;
        marks |= bytes.simd_eq(u8x16::splat(mark)).to_bitmask() << shift;
    }
    let inside = (u64::MAX << LONGEST >> length) as u32;
    let (others, marks) = (others & inside, marks & inside);
    if others != marks || marks & marks.wrapping_sub(1) != 0 || marks == inside {
        return None;
    }
    let after_mark = marks.leading_zeros() as usize;
    let mut values = [0; PARTS];
    for (index, value) in values.iter_mut().enumerate() {
        // The digits before the mark move up into its place.
        let (back, stays) = (index * LANES, last(after_mark, index * LANES));
        let joined = part(window, back) & stays | part(window, back + 1) & !stays;
        *value = sixteen_digits((joined - zero) & last(length - usize::from(marks != 0), back));
    }
    Some((values, (marks != 0).then_some(after_mark)))
}

/// The 16 bytes that end `back` before the end of `bytes`.
#[inline(always)]
fn part(bytes: &[u8], back: usize) -> u8x16 {
    u8x16::from(*bytes[..bytes.len() - back].last_chunk::<LANES>().expect("a window holds its parts"))
}

/// Which bytes of a window's [`part`] are among its last `count`.
#[inline(always)]
fn last(count: usize, back: usize) -> u8x16 {
    static EDGE: [[u8; LONGEST]; 2] = [[0; LONGEST], [u8::MAX; LONGEST]];
    part(&EDGE.as_flattened()[count..count + LONGEST], back)
}

/// The value of one digit to a byte. Each step joins neighbours in pairs.
#[inline(always)]
fn sixteen_digits(digits: u8x16) -> u64 {
    let pairs = u16x8::from(cast::<_, [u16; 8]>(digits).map(u16::from_le));
    let twos: i16x8 = cast((pairs * u16x8::splat(10 << 8 | 1)) >> 8);
    let fours = twos.dot(i16x8::from([100, 1, 100, 1, 100, 1, 100, 1]));
    let fours = i16x8::from_i32x8_saturate(cast([fours, fours]));
    let [high, low, ..] = fours.dot(i16x8::from([10_000, 1, 10_000, 1, 0, 0, 0, 0])).to_array();
    high as u64 * 100_000_000 + low as u64
}

/// `whole / 10^power`, correctly rounded, as `whole / 5^power` to 62 bits or more times a power of two.
#[inline]
fn over_power_of_ten(whole: u64, power: u32) -> Option<f64> {
    let fives = 5u64.checked_pow(power).filter(|_| whole > 0)?;
    let (up, down) = (whole.leading_zeros(), fives.leading_zeros());
    let (dividend, divisor) = (u128::from(whole << up) << 62, u128::from(fives << down));
    let quotient = dividend / divisor;
    // A remainder sets the lowest bit, so that a value just past a tie is not rounded as one.
    let sticky = quotient as i64 | i64::from(quotient * divisor != dividend);
    Some(sticky as f64 * f64::from_bits(u64::from(1023 + down - up - 62 - power) << 52))
}
