//! Gives a loop, such as a shank or a girdle, another length, and takes the change where nothing is set.

/// A loop is divided into this many bins.
pub(super) const BINS: usize = 720;

/// Where each bin of a loop starts, once it has been respaced.
#[derive(Clone)]
pub(super) struct Respacing {
    starts: Vec<f64>,
    /// The least and the greatest factor by which bins that were to keep their length have missed it.
    pub strain: [f64; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Bin {
    pub length: f64,
    /// Whether the bin holds something that should keep its length.
    pub is_set: bool,
}

impl Respacing {
    /// Each pin is a bin and the place where it must start. Between two pins the free bins take up the change, by a factor
    /// within `give`, and the set ones whatever is then left. The pins are in order, and the loop is `length` long.
    pub fn new(bins: &[Bin], pins: &[(usize, f64)], length: f64, give: [f64; 2]) -> Self {
        let (mut starts, mut strain) = (vec![0.0; BINS + 1], [1f64; 2]);
        let ends = pins.iter().copied().skip(1).chain([(pins[0].0 + BINS, pins[0].1 + length)]);
        for (&(first, mut at), (last, end)) in pins.iter().zip(ends) {
            let own = || (first..last).map(|bin| bins[bin % BINS]);
            let [set, free] =
                [true, false].map(|is_set| own().filter(|bin| bin.is_set == is_set).map(|bin| bin.length).sum::<f64>());
            let (wanted, even) = (end - at, (end - at) / (set + free));
            let stretch =
                if free > 0.0 { ((wanted - set) / free).clamp(give[0].min(even), give[1].max(even)) } else { 0.0 };
            let missed = if set > 0.0 { (wanted - stretch * free) / set } else { 1.0 };
            strain = [strain[0].min(missed), strain[1].max(missed)];
            for (number, bin) in (first..).zip(own()) {
                starts[number % BINS] = at - length * (number / BINS) as f64;
                at += bin.length * if bin.is_set { missed } else { stretch };
            }
        }
        starts[BINS] = starts[0] + length;
        Self { starts, strain }
    }

    /// The loop as it is, from its bins' lengths.
    pub fn measuring(lengths: impl Iterator<Item = f64>) -> Self {
        let ends = lengths.scan(0.0, |sum, length| {
            *sum += length;
            Some(*sum)
        });
        Self { starts: [0.0].into_iter().chain(ends).collect(), strain: [1.0; 2] }
    }

    pub fn length(&self) -> f64 {
        self.starts[BINS] - self.starts[0]
    }

    pub fn width(&self, bin: usize) -> f64 {
        self.starts[bin + 1] - self.starts[bin]
    }

    /// Where a place goes that is given in bins. It may lie past the loop's ends.
    pub fn at(&self, bins: f64) -> f64 {
        let (turns, bin) = ((bins / BINS as f64).floor(), (bins.floor() as isize).rem_euclid(BINS as isize) as usize);
        turns * self.length() + self.starts[bin] + (bins - bins.floor()) * self.width(bin)
    }

    /// The inverse of [`Self::at`].
    pub fn bins_at(&self, place: f64) -> f64 {
        let turns = ((place - self.starts[0]) / self.length()).floor();
        let place = place - turns * self.length();
        let bin = self.starts.partition_point(|&start| start <= place).clamp(1, BINS) - 1;
        turns * BINS as f64 + bin as f64 + (place - self.starts[bin]) / self.width(bin).max(1e-12)
    }

    /// The same bins, with each start put through an increasing function.
    pub fn then(mut self, next: impl Fn(f64) -> f64) -> Self {
        self.starts.iter_mut().for_each(|start| *start = next(*start));
        self
    }
}

/// The runs of neighbouring bins for which `holds` is true. A run may go on past the loop's end.
pub(super) fn runs(holds: impl Fn(usize) -> bool) -> Vec<std::ops::Range<usize>> {
    let Some(start) = (0..BINS).find(|&bin| !holds(bin)) else { return std::iter::once(0..BINS).collect() };
    let held: Vec<usize> = (start..start + BINS).filter(|bin| holds(bin % BINS)).collect();
    held.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len()).collect()
}

#[test]
fn a_respaced_loop_keeps_its_order_its_pins_and_its_set_lengths() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..50 {
        let bins: Vec<Bin> = (0..BINS).map(|_| Bin { length: 0.5 + random.f64(), is_set: random.bool() }).collect();
        let (length, pin) = (BINS as f64 * (0.85 + 0.5 * random.f64()), random.usize(..BINS / 2));
        let pins = [(pin, 7.0), (pin + BINS / 2, 7.0 + length / 2.0)];
        let spaced = Respacing::new(&bins, &pins, length, [0.2, 4.0]);
        assert!(pins.iter().all(|&(bin, place)| (spaced.at(bin as f64) - place).abs() < 1e-9));
        for (number, bin) in bins.iter().enumerate() {
            let width = spaced.at(number as f64 + 1.0) - spaced.at(number as f64);
            assert!(width > 0.0 && (!bin.is_set || (width - bin.length).abs() < 1e-9));
        }
        let place = 3000.0 * (random.f64() - 0.5);
        assert!((spaced.bins_at(spaced.at(place)) - place).abs() < 1e-6);
    }
}
