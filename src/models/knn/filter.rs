//! Rules out, in `f32`, the points that cannot be among a query's k nearest.
//!
//! Each vector lane holds one query. Queries that lie together walk the tree together, and a node is skipped if it is
//! too far from all of them. Where the data has few dimensions that leaves a few leaves, and where it has many this
//! is a scan of every point.
//!
//! # The error bound
//! With ε = 2⁻²³ and d columns, rounding the coordinates moves a query q and a point at distance r from it by at most
//! ε(2‖q‖ + r) in all. Summing the squares changes the distance by a factor within e^(±(d + 2)ε), and underflow by at
//! most √(d × the least normal `f32`). So the measured distance is within a factor g = e^((d + 4)ε) of r ± a, where
//! a = 2ε‖q‖ + the underflow. If k points measure at most R, every point that is truly as near as the k-th, or tied
//! with it, measures at most g²(R + 2a). The limit uses g⁴, which also covers its own rounding.

use bytemuck::{bytes_of, cast, cast_slice, cast_slice_mut};
use pulp::Simd;

use super::index::{Index, coordinates};
use super::layout::TILE;

/// Up to this k, each lane keeps its k least distances in order. Past it, selecting now and then is cheaper.
const MOST_KEPT_SORTED: usize = 128;

/// Distances are merged into the sorted lists this many at a time.
const MERGED: usize = 4;

pub(super) struct Filter<'a, S: Simd> {
    simd: S,
    index: &'a Index,
    k: usize,
    /// One vector per column.
    queries: Vec<S::f32s>,
    /// The 2a and g⁴ of the error bound.
    slack: S::f32s,
    stretch: S::f32s,
    /// No point that measures more than this, squared, is needed.
    limit: S::f32s,
    /// The bits of the k least squared distances so far, which order as the numbers do.
    least: Vec<S::u32s>,
    /// The first `found` entries are the points that were within some lane's limit, and their squared distances.
    slots: Vec<u32>,
    distances: Vec<S::f32s>,
    found: usize,
    /// How many of those the limit takes into account.
    counted: usize,
    /// Ranges of leaves still to visit, with the squared distances to their boxes.
    pending: Vec<(usize, usize, S::f32s)>,
}

impl<'a, S: Simd> Filter<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, index: &'a Index, k: usize) -> Self {
        let zero = simd.splat_f32s(0.0);
        let (queries, least) = (vec![zero; index.width()], vec![cast(zero); k.min(MOST_KEPT_SORTED)]);
        let (slots, distances, pending) = Default::default();
        let (slack, stretch, limit, found, counted) = (zero, zero, zero, 0, 0);
        Self { simd, index, k, queries, slack, stretch, limit, least, slots, distances, found, counted, pending }
    }

    /// Puts `row` in `lane`. The distances that will decide may differ from the index's by a factor of `distortion`.
    #[inline(always)]
    pub fn load(&mut self, lane: usize, row: &[f64], distortion: f64) {
        let mut squares = 0.0;
        for (query, value) in self.queries.iter_mut().zip(coordinates(row, &self.index.origin, &self.index.scales)) {
            squares += value * value;
            *lane_of::<S>(query, lane) = if value.is_finite() { value } else { 0.0 };
        }
        let columns = row.len() as f32;
        let slack = 2.0 * (2.0 * f32::EPSILON * squares.sqrt() + ((columns + 1.0) * f32::MIN_POSITIVE).sqrt());
        *lane_of::<S>(&mut self.slack, lane) = if slack.is_nan() { f32::INFINITY } else { slack };
        *lane_of::<S>(&mut self.stretch, lane) = distortion as f32 * (4.0 * (columns + 4.0) * f32::EPSILON).exp();
    }

    /// Fills each lane's list with the slots that it could not rule out. Every lane must have been loaded.
    #[inline(always)]
    pub fn run(&mut self, survivors: &mut [Vec<u32>]) {
        let simd = self.simd;
        self.limit = simd.splat_f32s(f32::INFINITY);
        self.least.fill(cast(self.limit));
        (self.found, self.counted) = (0, 0);
        self.pending.push((0, self.index.leaves(), simd.splat_f32s(0.0)));
        while let Some((start, end, distance)) = self.pending.pop() {
            if lanes_within(simd, distance, self.limit) == 0 {
                continue;
            }
            if end - start == 1 {
                self.scan(start);
                continue;
            }
            let node = start.midpoint(end);
            let [to_left, to_right] = self.distances_to_children(node);
            let (left, right) = ((start, node, to_left), (node, end, to_right));
            let lead = simd.sub_f32s(simd.min_f32s(to_left, self.limit), simd.min_f32s(to_right, self.limit));
            self.pending.extend(if simd.reduce_sum_f32s(lead) < 0.0 { [right, left] } else { [left, right] });
        }
        self.hand_out(survivors);
    }

    /// Gives each lane the found slots that are within its final limit.
    #[inline(always)]
    fn hand_out(&mut self, survivors: &mut [Vec<u32>]) {
        let (simd, limit, mut kept) = (self.simd, self.limit, 0);
        let (slots, distances) = (&mut self.slots[..self.found], &mut self.distances[..self.found]);
        for entry in 0..slots.len() {
            let distance = distances[entry];
            (slots[kept], distances[kept]) = (slots[entry], distance);
            kept += usize::from(lanes_within(simd, distance, limit) != 0);
        }
        survivors.iter_mut().for_each(Vec::clear);
        // Each lane gets a word with a bit for each of 64 slots, so that it visits only its own.
        for (slots, distances) in slots[..kept].chunks(64).zip(distances[..kept].chunks(64)) {
            let mut halves = [simd.splat_u32s(0); 2];
            for (half, distances) in halves.iter_mut().zip(distances.chunks(32)) {
                for (bit, &distance) in distances.iter().enumerate() {
                    let marked = simd.or_u32s(*half, simd.splat_u32s(1 << bit));
                    *half = simd.select_u32s(simd.less_than_or_equal_f32s(distance, limit), marked, *half);
                }
            }
            let (low, high) = cast_slice::<_, u32>(&halves).split_at(S::F32_LANES);
            for ((own, &low), &high) in survivors.iter_mut().zip(low).zip(high) {
                let mut word = u64::from(high) << 32 | u64::from(low);
                own.extend((0..word.count_ones()).map(|_| {
                    let slot = slots[word.trailing_zeros() as usize];
                    word &= word - 1;
                    slot
                }));
            }
        }
    }

    #[inline(always)]
    fn distances_to_children(&self, node: usize) -> [S::f32s; 2] {
        let (simd, width) = (self.simd, self.queries.len());
        let mut sums = [simd.splat_f32s(0.0); 2];
        for (&query, extents) in self.queries.iter().zip(&self.index.extents[node * width..][..width]) {
            for (sum, &[least, most]) in sums.iter_mut().zip(extents) {
                let nearest = simd.max_f32s(simd.min_f32s(query, simd.splat_f32s(most)), simd.splat_f32s(least));
                let gap = simd.sub_f32s(query, nearest);
                *sum = simd.mul_add_e_f32s(gap, gap, *sum);
            }
        }
        sums
    }

    #[inline(always)]
    fn scan(&mut self, leaf: usize) {
        let (simd, width, tiles) = (self.simd, self.queries.len(), self.index.tiles_of(leaf));
        let room = self.found + tiles.len() * TILE + MERGED;
        if self.slots.len() < room {
            self.slots.resize(2 * room, 0);
            self.distances.resize(2 * room, self.limit);
        }
        let (mut found, limit, queries, cells) = (self.found, self.limit, &self.queries[..], &self.index.tiles[..]);
        let (slots, distances) = (&mut self.slots[..room], &mut self.distances[..room]);
        for tile in tiles {
            let mut sums = [simd.splat_f32s(0.0); TILE];
            // Half of the registers hold sums, so that none is spilled.
            let at_once = if S::REGISTER_COUNT >= 2 * TILE { TILE } else { TILE / 2 };
            for part in 0..TILE / at_once {
                for (&query, values) in queries.iter().zip(&cells[tile * width..][..width]) {
                    for point in part * at_once..(part + 1) * at_once {
                        let gap = simd.sub_f32s(query, simd.splat_f32s(values[point]));
                        sums[point] = simd.mul_add_e_f32s(gap, gap, sums[point]);
                    }
                }
            }
            // Always writing, and moving on only for a hit, leaves no branch to mispredict.
            let (slots, distances, mut hits) = (&mut slots[found..][..TILE], &mut distances[found..][..TILE], 0);
            for (point, &sum) in sums.iter().enumerate() {
                (slots[hits % TILE], distances[hits % TILE]) = ((tile * TILE + point) as u32, sum);
                hits += usize::from(lanes_within(simd, sum, limit) != 0);
            }
            found += hits;
        }
        self.found = found;
        let kth = match found - self.counted {
            0 => return,
            _ if self.k <= MOST_KEPT_SORTED => self.merge(),
            new if new >= self.k.max(self.counted / 2) => self.select(),
            _ => return,
        };
        self.counted = found;
        let reach = simd.mul_f32s(self.stretch, simd.add_f32s(simd.sqrt_f32s(kth), self.slack));
        self.limit = simd.mul_f32s(reach, reach);
    }

    /// The k-th least distances, by passing the new ones down the sorted lists.
    #[inline(always)]
    fn merge(&mut self) -> S::f32s {
        let simd = self.simd;
        self.distances[self.found..][..MERGED].fill(simd.splat_f32s(f32::INFINITY));
        let new: &[S::u32s] = cast_slice(&self.distances[self.counted..self.found + MERGED - 1]);
        for &(mut carried) in new.as_chunks::<MERGED>().0 {
            for least in &mut self.least {
                let mut kept = *least;
                for other in &mut carried {
                    (kept, *other) = (simd.min_u32s(kept, *other), simd.max_u32s(kept, *other));
                }
                *least = kept;
            }
        }
        cast(self.least[self.k - 1])
    }

    /// The k-th least distances, by selection among all that were found.
    fn select(&self) -> S::f32s {
        let (mut kth, bits) = (self.limit, cast_slice::<_, u32>(&self.distances[..self.found]));
        for lane in 0..S::F32_LANES {
            let mut own: Vec<u32> = bits[lane..].iter().step_by(S::F32_LANES).copied().collect();
            *lane_of::<S>(&mut kth, lane) = f32::from_bits(*own.select_nth_unstable(self.k - 1).1);
        }
        kth
    }
}

#[inline(always)]
fn lane_of<S: Simd>(vector: &mut S::f32s, lane: usize) -> &mut f32 {
    &mut cast_slice_mut(std::slice::from_mut(vector))[lane]
}

/// One bit for each lane whose `distance` is within its `limit`.
#[inline(always)]
fn lanes_within<S: Simd>(simd: S, distance: S::f32s, limit: S::f32s) -> u32 {
    let mask = simd.less_than_or_equal_f32s(distance, limit);
    let (bytes, mut lanes) = (bytes_of(&mask), 0);
    // A mask has a bit for each lane under AVX-512, and otherwise whole bytes.
    if let [low, high] = *bytes {
        return u16::from_le_bytes([low, high]).into();
    }
    for lane in 0..S::F32_LANES {
        lanes |= u32::from(bytes[lane * bytes.len() / S::F32_LANES] != 0) << lane;
    }
    lanes
}
