//! The sets of vector instructions that this processor has, by name, so that each can be measured.

use fearless_simd::Level;

#[derive(Clone, Copy)]
pub struct SimdLevel {
    pub name: &'static str,
    pub level: Level,
}

impl SimdLevel {
    /// Every level that this processor has, the best first.
    pub fn all() -> Vec<Self> {
        let best = Level::new();
        let known = cfg_select! {
            target_arch = "x86_64" => [
                ("avx512", best.as_avx512().map(Level::Avx512)),
                ("avx2", best.as_avx2().map(Level::Avx2)),
                ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
                ("sse2", best.as_sse2().map(Level::Sse2)),
            ],
            target_arch = "aarch64" => [("neon", Some(best))],
            target_feature = "simd128" => [("simd128", Some(best))],
            _ => [("portable", Some(best))],
        };
        known.into_iter().filter_map(|(name, level)| Some(Self { name, level: level? })).collect()
    }

    #[cfg(feature = "front-end")]
    pub fn best() -> Self {
        Self::all()[0]
    }
}
