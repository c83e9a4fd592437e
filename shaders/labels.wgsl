// Copies the labels that the CPU has written onto a picture. Each texel is a colour as one whole
// number, with red in its lowest byte. It is above 24 bits where there is no label.

@group(0) @binding(0) var labels: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4<f32> {
    return vec4(f32(corner & 1u) * 4.0 - 1.0, f32(corner & 2u) * 2.0 - 1.0, 0.0, 1.0);
}

@fragment
fn copy_labels(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let colour = u32(textureLoad(labels, vec2<i32>(position.xy), 0).r);
    if colour > 0xffffffu {
        discard;
    }
    return vec4(vec3<f32>((vec3(colour) >> vec3(0u, 8u, 16u)) & vec3(255u)) / 255.0, 1.0);
}
