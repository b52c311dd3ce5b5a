// The three axes that place a mesh.

// They carry normals through any scale.
mat3 cofactors(mat3 axes) {
    return mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
}

// Dividing by this keeps the cofactors in range.
float widest(mat3 axes) {
    vec3 largest = max(abs(axes[0]), max(abs(axes[1]), abs(axes[2])));
    return max(largest.x, max(largest.y, largest.z));
}
