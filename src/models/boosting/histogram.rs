//! Histograms of all features, in groups that each fill the lanes of a scan.

use super::monotone::Trend;
use crate::models::ensemble::{
    BinRange, Binned, Binning, Cell, CellRow, Cut, GAP, LANES, Lane, Limits, Rules, SlopeTable,
};
use crate::numeric::parallel;
use crate::numeric::simd::{Prefetcher, vectorised};

/// Work is shared among threads in pieces of at least this many rows of one group.
const ROWS_PER_JOB: usize = 1 << 11;

/// Clearing, subtracting and scanning a bin takes about as long as adding this many rows.
const ROWS_PER_BIN: usize = 2;

/// From this many rows on, a node is summed in a table that has one lane after another, and then copied.
const LEAST_BY_LANE: usize = 1 << 9;

/// The bins of a row are asked for this many rows early.
const ROWS_AHEAD: usize = 32;

/// The rows of a larger node are summed in parts.
const MOST_ROWS_TOGETHER: usize = 1 << 16;

/// One group's sums. It has every bin that a byte can name, so that adding to one needs no check.
type Sums = Box<[CellRow; 1 << u8::BITS]>;

/// The sums of one node, by group.
pub(super) struct Histogram(Vec<Sums>);

/// Features with about as many bins as each other.
struct Group {
    features: Vec<usize>,
    lanes: [Lane; LANES],
    limits: Limits,
    /// One past the highest bin.
    end: usize,
    /// By row, the bin of each lane.
    bins: Vec<u8>,
}

/// The training rows, laid out for summing.
pub(super) struct Layout {
    groups: Vec<Group>,
}

/// What a node asks of its histogram.
pub(super) struct Query {
    pub rules: Rules,
    pub total: Cell,
    /// By feature, whether it may be split. All may if this is empty.
    pub is_open: Vec<bool>,
    /// For random thresholds.
    pub seed: Option<u64>,
}

/// The best split of a node.
#[derive(Debug, Clone, Copy)]
pub(super) struct Split {
    pub score: f32,
    pub feature: usize,
    pub left: BinRange,
}

impl Layout {
    pub fn new(binning: &Binning, binned: &Binned, trends: &[Option<Trend>]) -> Self {
        let mut order = Vec::from_iter(0..binning.features.len());
        order.sort_by_cached_key(|&feature| (binning.features[feature].lane(), binning.features[feature].end()));
        let count = order.len().div_ceil(LANES);
        let group = |number: usize| {
            let features = order[number * order.len() / count..(number + 1) * order.len() / count].to_vec();
            let (mut lanes, mut limits, mut end) = ([Lane::Closed; LANES], Limits::NONE, 0);
            for (lane, &feature) in features.iter().enumerate() {
                lanes[lane] = binning.features[feature].lane();
                match trends[feature] {
                    Some(Trend::Increasing) => limits.most[lane] = 0.0,
                    Some(Trend::Decreasing) => limits.least[lane] = 0.0,
                    None => {}
                }
                end = end.max(binning.features[feature].end());
            }
            Group { bins: binned.by_row(&features, LANES), features, lanes, limits, end }
        };
        Self { groups: parallel::map(0..count, group) }
    }

    pub fn new_histogram(&self) -> Histogram {
        Histogram(self.groups.iter().map(|_| new_sums()).collect())
    }

    pub fn histogram_bytes(&self) -> usize {
        self.groups.len() * size_of::<[CellRow; 1 << u8::BITS]>()
    }

    /// Fills `own` from `rows` and their `cells`, and takes that from `parent`, which leaves their sibling's.
    /// Then answers the query of each of the two that has one.
    pub fn sum_and_search(
        &self,
        rows: &[u32],
        cells: &[Cell],
        own: &mut Histogram,
        mut parent: Option<&mut Histogram>,
        queries: [Option<Query>; 2],
    ) -> [Option<Split>; 2] {
        let mut parents = parent.iter_mut().flat_map(|parent| &mut parent.0);
        let jobs = self.groups.iter().zip(&mut own.0).map(|(group, own)| (group, own, parents.next()));
        let work = rows.len() + ROWS_PER_BIN * self.groups.first().map_or(0, |group| group.end);
        let cuts = parallel::map_in_batches(jobs, ROWS_PER_JOB.div_ceil(work), |(group, own, mut parent)| {
            group.sum(rows, cells, own);
            if let (Some(parent), Some(_)) = (&mut parent, &queries[1]) {
                subtract(&mut parent[..group.end], &own[..group.end]);
            }
            let search = |sums: Option<&Sums>, query: &Option<Query>| group.search(sums?, query.as_ref()?);
            [search(Some(own), &queries[0]), search(parent.as_deref(), &queries[1])]
        });
        let histograms = [Some(&*own), parent.as_deref()];
        [0, 1].map(|side| {
            let found = cuts.iter().enumerate().filter_map(|(group, cuts)| Some((group, cuts[side]?)));
            let (group, cut) = found.reduce(|best, next| if next.1.score > best.1.score { next } else { best })?;
            let (sums, group) = (&histograms[side]?.0[group], &self.groups[group]);
            let left = match group.lanes[cut.lane] {
                Lane::Ordered => centred(&sums[..group.end], cut.lane, cut.left, queries[side].as_ref()?.total),
                _ => cut.left,
            };
            Some(Split { score: cut.score, feature: group.features[cut.lane], left })
        })
    }
}

impl Group {
    fn sum(&self, rows: &[u32], cells: &[Cell], sums: &mut Sums) {
        if rows.len() > MOST_ROWS_TOGETHER {
            let (half, mut more) = (rows.len() / 2, new_sums());
            parallel::join(
                || self.sum(&rows[..half], &cells[..half], sums),
                || self.sum(&rows[half..], &cells[half..], &mut more),
            );
            let pairs = sums.iter_mut().flat_map(|bin| &mut bin.0).zip(more.iter().flat_map(|bin| bin.0));
            return pairs.for_each(|(sum, more)| *sum += more);
        }
        let add = [add::<1>, add::<2>, add::<3>, add::<4>, add::<5>, add::<6>, add::<7>, add::<8>];
        add[self.features.len() - 1](self.bins.as_chunks().0, rows, cells, sums, self.end);
    }

    fn search(&self, sums: &Sums, query: &Query) -> Option<Cut> {
        let mut lanes = self.lanes;
        for (lane, &feature) in lanes.iter_mut().zip(&self.features) {
            *lane = if query.is_open.get(feature) == Some(&false) { Lane::Closed } else { *lane };
        }
        let rules = query.rules.with_random_thresholds(query.seed.map(|seed| seed ^ self.features[0] as u64));
        vectorised(
            #[inline(always)]
            || rules.best_cut(&mut SlopeTable::new(&sums[..self.end], query.total, self.limits), lanes),
        )
    }
}

fn new_sums() -> Sums {
    Box::new([CellRow::default(); 1 << u8::BITS])
}

/// Sums the cells of `rows` by bin, up to `end`, in each of the first `N` lanes. Most of a fit's time is spent here.
fn add<const N: usize>(bins: &[[u8; LANES]], rows: &[u32], cells: &[Cell], sums: &mut Sums, end: usize) {
    let sums = &mut **sums;
    vectorised(
        #[inline(always)]
        move || {
            sums[..end].fill(CellRow::default());
            if rows.len() < LEAST_BY_LANE {
                return add_each::<N>(bins, rows, cells, |lane, bin, cell| sums[bin].0[lane] += cell);
            }
            // One lane after another is a fifth quicker to add to, as a bin then needs no multiplying. The length keeps
            // equal bins of different lanes out of each other's way in the cache.
            let mut by_lane = [[Cell::default(); (1 << u8::BITS) + LANES]; N];
            add_each::<N>(bins, rows, cells, |lane, bin, cell| by_lane[lane][bin] += cell);
            for (bin, sums) in sums[..end].iter_mut().enumerate() {
                (0..N).for_each(|lane| sums.0[lane] = by_lane[lane][bin]);
            }
        },
    );
}

#[inline(always)]
fn add_each<const N: usize>(
    bins: &[[u8; LANES]],
    rows: &[u32],
    cells: &[Cell],
    mut add: impl FnMut(usize, usize, Cell),
) {
    let mut add_row = |row: u32, cell: Cell| {
        let bins = u64::from_le_bytes(bins[row as usize]);
        for lane in 0..N {
            add(lane, usize::from((bins >> (8 * lane)) as u8), cell);
        }
    };
    let (prefetcher, later) = (Prefetcher::new(), rows.get(ROWS_AHEAD..).unwrap_or_default());
    for ((&row, &cell), &later) in rows.iter().zip(cells).zip(later) {
        prefetcher.fetch(bins, later as usize);
        add_row(row, cell);
    }
    for (&row, &cell) in rows[later.len()..].iter().zip(&cells[later.len()..]) {
        add_row(row, cell);
    }
}

fn subtract(sums: &mut [CellRow], part: &[CellRow]) {
    vectorised(
        #[inline(always)]
        || {
            for (sums, part) in sums.iter_mut().zip(part) {
                sums.0 = std::array::from_fn(|lane| sums.0[lane] - part.0[lane]);
            }
        },
    );
}

/// [`BinRange::centred`], for the node whose histogram is `sums`.
fn centred(sums: &[CellRow], lane: usize, left: BinRange, total: Cell) -> BinRange {
    let weight = |bin: usize| sums[bin].0[lane].weight();
    let next = (usize::from(left.last()) + 1..sums.len()).find(|&bin| weight(bin) > 0);
    let on_left: i32 = (left.first().into()..=left.last().into()).map(weight).sum();
    left.centred(next.map(|bin| bin as u8), weight(GAP.into()) > 0, on_left >= total.weight() - on_left)
}
