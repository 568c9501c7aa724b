use fearless_simd::Level;

/// An instruction set that this CPU can run.
#[derive(Debug, Clone, Copy)]
pub struct Isa {
    name: &'static str,
    pub(crate) level: Level,
}

impl Isa {
    /// Every instruction set of this CPU, fastest first; the last is the portable one.
    pub fn available() -> impl Iterator<Item = Self> {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let vector = [
            ("avx512", Level::new().as_avx512().map(Level::Avx512)),
            ("avx2", Level::new().as_avx2().map(Level::Avx2)),
            ("sse4.2", Level::new().as_sse4_2().map(Level::Sse4_2)),
        ];
        #[cfg(target_arch = "aarch64")]
        let vector = [("neon", Level::new().as_neon().map(Level::Neon))];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
        let vector: [(&str, Option<Level>); 0] = [];

        let found =
            vector.into_iter().filter_map(|(name, level)| Some(Self { name, level: level? }));
        found.chain([Self::PORTABLE])
    }

    const PORTABLE: Self = Self { name: "portable", level: Level::baseline() };

    /// The fastest instruction set of this CPU.
    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self::PORTABLE)
    }

    /// One of `avx512`, `avx2`, `sse4.2`, `neon` and `portable`.
    pub fn name(self) -> &'static str {
        self.name
    }
}
