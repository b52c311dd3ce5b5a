//! The variants of `layers.glsl` and `volume_fog.glsl`. `passes/scene/layers.rs` explains the steps.

/// What a translucent fragment writes in one pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Peel,
    Absorb,
    Accumulate,
    Cover,
    Attenuate,
}

/// How the sums for the fragments behind the peeled layers are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tail {
    Bytes,
    Floats,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LayerVariant {
    pub step: Step,
    /// How many layers it samples.
    pub layers: u8,
    pub tail: Option<Tail>,
}

impl LayerVariant {
    /// The most layers that are peeled.
    pub const MAX_LAYERS: usize = 4;

    /// The source of `glisk_layer_output`, which with no variant leaves a colour as it is.
    pub(super) fn source(variant: Option<Self>) -> String {
        let Some(Self { step, layers, tail }) = variant else {
            return "#define glisk_layer_output(color, depth) (color)\n".into();
        };
        let step = format!("{step:?}").to_uppercase();
        let tail = match tail {
            None => "",
            Some(Tail::Bytes) => "#define GLISK_TAIL 1\n#define GLISK_BYTE_TAIL 1\n",
            Some(Tail::Floats) => "#define GLISK_TAIL 1\n",
        };
        let source = include_str!("layers.glsl");
        format!("#define GLISK_{step} 1\n#define GLISK_LAYERS {layers}\n{tail}{source}")
    }
}

/// The source of `glisk_behind_volumes`, which knows the volumes' colour in front of that many
/// `layers`. With `None` there are no volumes.
pub(super) fn volume_fog_source(layers: Option<u8>) -> String {
    match layers {
        Some(layers) => {
            format!("#define GLISK_FOG_LAYERS {layers}\n{}", include_str!("volume_fog.glsl"))
        }
        None => "#define glisk_behind_volumes(color, depth) (color)\n".into(),
    }
}
