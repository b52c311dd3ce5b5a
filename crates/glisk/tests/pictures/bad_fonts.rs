//! Fuzzes the font loader with seeded corruption of a valid font. `GLISK_FUZZ_ROUNDS` sets the
//! number of rounds.

use fastrand::Rng;
use glisk::prelude::*;

/// Changes a few numbers, mostly near the starts of tables, where the counts and offsets are.
fn damaged(seed: u64) -> Vec<u8> {
    let (mut font, mut random) = (dejavu::sans::extra_light().to_vec(), Rng::with_seed(seed));
    let word = |at: usize| u32::from_be_bytes(font[at..][..4].try_into().unwrap()) as usize;
    let entries = (0..word(4) >> 16).map(|table| 12 + 16 * table);
    let mut tables: Vec<_> = entries.map(|entry| (word(entry + 8), word(entry + 12))).collect();
    tables.push((0, 12 + 16 * tables.len()));
    for _ in 0..random.usize(1..30) {
        let (start, length) = tables[random.usize(..tables.len())];
        let span = length.min(random.choice([40, 400, 8000]).unwrap());
        let at = (start + random.usize(..span)).min(font.len() - 2) & !1;
        let any = random.u16(..);
        let value = random.choice([0, 1, 0x7fff, 0x8000, 0xffff, any]).unwrap();
        font[at..][..2].copy_from_slice(&value.to_be_bytes());
    }
    font
}

#[test]
fn a_damaged_font_is_refused_or_drawn() {
    let setting = |name, default| std::env::var(name).map_or(default, |n| n.parse().unwrap());
    let (first, rounds) = (setting("GLISK_FUZZ_SEED", 0), setting("GLISK_FUZZ_ROUNDS", 300));
    let mut drawn = 0;
    let panics = |&seed: &u64| {
        let outcome = std::panic::catch_unwind(|| {
            let Ok(font) = Font::from_bytes(damaged(seed)) else { return 0 };
            let mut canvas = Canvas::new([400.0; 2], 1.0);
            for size in [14, 200] {
                canvas.text("AV To fi 0%é\u{301}Ωж", [0, 0]).font(&font).size(size);
            }
            canvas.finish();
            1
        });
        outcome.map(|count| drawn += count).is_err()
    };
    assert_eq!((first..first + rounds).filter(panics).collect::<Vec<_>>(), [0; 0]);
    assert!(drawn > rounds / 4);
}
