//! How large a duel is, found without solving it.

use super::ply::Ply;
use super::shares::{Pairs, Shares};
use super::side::{Bounds, Side};
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::ScoredState;
use crate::yatzy::game::state_space::StateSpace;
use crate::{Isa, Result, Runner};

/// A side with more states than this is sampled, because listing them all would be slow.
const MOST_LISTED: usize = 8192;
/// About how many of a layer's states are paired up to estimate the number of leads.
const MOST_PAIRED: usize = 128;
/// A ply of up to this many bytes is always kept.
const ALWAYS_KEPT: f64 = 64e6;

/// Whether the shares of a ply of this size are kept once the ply before it is solved.
///
/// Dropping every other ply halves the memory, and a dropped share takes only one turn's search to
/// find again.
pub fn is_kept(ply: usize, bytes: f64) -> bool {
    ply % 2 == 1 || bytes <= ALWAYS_KEPT
}

/// The bytes that a duel takes at its peak.
pub fn peak_bytes(rules: &Rules, players: [ScoredState; 2]) -> Result<f64> {
    let samples = [Sample::new(rules, players[0])?, Sample::new(rules, players[1])?];
    let plies = Ply::all(players.map(|scored| scored.state.turns_left(rules)));
    let mut held = samples.iter().map(Sample::bytes).sum::<f64>();
    let (mut peak, mut to_drop) = (held, 0.0);
    for (index, ply) in plies.iter().enumerate().rev() {
        let [movers, rivals] =
            ply.sides().map(|side| samples[side].layers[ply.written[side]].as_slice());
        let bytes =
            ply_bytes(Pairs { movers, rivals }) * samples[0].stands_for * samples[1].stands_for;
        peak = peak.max(held + bytes);
        held += bytes - to_drop;
        to_drop = if is_kept(index, bytes) { 0.0 } else { bytes };
    }
    Ok(peak)
}

/// About the bytes that the shares of some pairs take.
pub fn ply_bytes(pairs: Pairs) -> f64 {
    let (mut paired, mut leads) = (0_usize, 0);
    for mover in spread(pairs.movers) {
        for rival in spread(pairs.rivals) {
            paired += 1;
            leads += mover.open_leads(rival).len();
        }
    }
    let count = pairs.len() as f64;
    Shares::bytes_for(count, count * leads as f64 / paired.max(1) as f64)
}

fn spread(layer: &[Bounds]) -> impl Iterator<Item = &Bounds> {
    // The step is odd, or it would keep hitting the same few of an upper row's six scores.
    layer.iter().step_by((layer.len() / MOST_PAIRED) | 1)
}

/// Some or all of one side's states, by the number of rows written since the root.
struct Sample {
    layers: Vec<Vec<Bounds>>,
    stands_for: f64,
}

impl Sample {
    fn new(rules: &Rules, root: ScoredState) -> Result<Self> {
        let space = StateSpace::new(rules, root.state)?;
        if space.len() <= MOST_LISTED {
            let side = Side::new(&Runner::new(Isa::best(), 1), rules, space, root)?;
            return Ok(Self { layers: side.layers, stands_for: 1.0 });
        }
        let turns = root.state.turns_left(rules);
        let (mut layers, (states, stands_for)) = (vec![Vec::new(); turns + 1], space.sample());
        let root = ScoredState { state: space.state(space.number(root.state)), ..root };
        for state in states {
            layers[turns - state.turns_left(rules)].push(Bounds::rough(rules, root, state));
        }
        Ok(Self { layers, stands_for })
    }

    fn bytes(&self) -> f64 {
        let states = self.layers.iter().map(Vec::len).sum::<usize>();
        (states * Side::STATE_BYTES) as f64 * self.stands_for
    }
}
