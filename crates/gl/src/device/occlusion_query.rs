//! Asks the driver whether some draws produced any fragment.

use super::Device;
use glow::HasContext;

/// Watches the draws since [`Device::begin_occlusion_query`]. It is empty if the driver cannot.
#[must_use]
pub struct OcclusionQuery(Option<glow::Query>);

impl Device {
    pub fn begin_occlusion_query(&mut self) -> OcclusionQuery {
        // SAFETY: no memory is passed.
        OcclusionQuery(
            self.capabilities
                .occlusion_queries
                .then(|| unsafe {
                    let query = self.gl.create_query().ok()?;
                    self.gl.begin_query(glow::ANY_SAMPLES_PASSED, query);
                    Some(query)
                })
                .flatten(),
        )
    }

    /// Waits for the draws. Returns false only if it is known that none of their fragments passed.
    pub fn end_occlusion_query(&mut self, query: OcclusionQuery) -> bool {
        // SAFETY: glow reads the result into a number of its own.
        query.0.is_none_or(|query| unsafe {
            self.gl.end_query(glow::ANY_SAMPLES_PASSED);
            let passed = self.gl.get_query_parameter_u32(query, glow::QUERY_RESULT);
            self.gl.delete_query(query);
            passed != 0
        })
    }
}
