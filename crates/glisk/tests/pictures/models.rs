//! Compares models with the same shapes drawn as plain meshes.

use crate::support::*;
use glisk::GlLevel;
use glisk::glam::DMat4;
use glisk::model::*;
use glisk::prelude::*;

const SIZE: [u32; 2] = [96, 96];

fn square(lift: f32) -> MeshData {
    let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0 + lift, 0.0], [0.0, 1.0, 0.0]];
    let data = MeshData::new(&[0, 1, 2, 2, 3, 0].map(|corner| corners[corner]));
    MeshData { uvs: data.positions.iter().map(|corner| corner.truncate()).collect(), ..data }
}

/// Returns a model of a square, a point and a line. The square's top right corner is bound to a
/// joint that the clip "lift" raises.
fn flag() -> Model {
    let influences = [0, 0, 1, 1, 0, 0].map(|joint| JointInfluence { joint, weight: 1.0 }).into();
    let cloth = Geometry::Triangles(
        square(0.0).build().unwrap(),
        Some(Deform { influences, targets: Vec::new() }.into()),
    );
    let marks = |positions: &[Vec3]| {
        MarkData { positions: positions.into(), colors: vec![Color::RED; positions.len()] }.into()
    };
    let lift = Channel {
        node: 1,
        property: Property::Translation,
        interpolation: Interpolation::Linear,
        times: vec![0.0, 1.0],
        values: vec![0.0, 0.0, 0.0, 0.0, 1.0, 0.0],
    };
    let material = Material { alpha: AlphaMode::Opaque, ..Material::new(Color::GOLD) };
    let data = ModelData {
        parts: [
            cloth,
            Geometry::Points(marks(&[-Vec3::X])),
            Geometry::Lines(marks(&[-Vec3::Y, Vec3::X - Vec3::Y])),
        ]
        .map(|geometry| Part { geometry, material: Some(0) })
        .into(),
        materials: vec![("cloth".into(), material)],
        nodes: vec![
            Node { parts: vec![0, 1, 2], skin: Some(0), ..Node::default() },
            Node::default(),
        ],
        skins: vec![Skin { joints: vec![(0, DAffine3::IDENTITY), (1, DAffine3::IDENTITY)] }],
        clips: vec![Clip { name: "lift".into(), channels: vec![lift] }],
        ..ModelData::default()
    };
    Model::new(data).unwrap()
}

fn front(canvas: &mut Canvas) -> Scene<'_> {
    canvas.scene(Camera::orthographic([0, 0, 5], [0, 0, 0], 4))
}

#[test]
fn a_posed_model_looks_like_its_parts_moved_by_hand() {
    let (model, lifted) = (flag(), square(0.5).build().unwrap());
    for level in crate::support::LEVELS {
        let actual = picture(level, SIZE, |canvas| {
            front(canvas).model(&model).animate("lift", 0.5).point_radius(4);
        });
        let expected = picture(level, SIZE, |canvas| {
            let mut scene = front(canvas);
            scene.mesh(&lifted).color(Color::GOLD);
            scene.points(&[[-1, 0, 0]]).radius(4).color(Color::RED);
            scene.lines(&[[0, -1, 0]], &[[1, -1, 0]]).width(1.5).color(Color::RED);
        });
        assert_alike("posed model", &actual, &expected, 2, 0);
    }
}

#[test]
fn a_mirrored_skeleton_shows_its_front() {
    let mirrored = |count: usize| {
        let mut data = flag().data().clone();
        data.materials[0].1.two_sided = false;
        data.nodes.iter_mut().take(count).for_each(|node| node.placement.scale.x = -1.0);
        Model::new(data).unwrap()
    };
    let actual = picture(GlLevel::Gl3, SIZE, |canvas| _ = front(canvas).model(&mirrored(2)));
    let expected = picture(GlLevel::Gl3, SIZE, |canvas| {
        front(canvas).model(&mirrored(0)).transform(DAffine3::from_scale([-1.0, 1.0, 1.0].into()));
    });
    assert_ne!(actual.pixel(36, 36), actual.pixel(0, 0));
    assert_alike("mirrored skeleton", &actual, &expected, 2, 0);
}

/// Returns a sphere skinned to 100 joints, with up to `max_influences` on each vertex, and the same
/// sphere posed on the CPU.
fn skinned_sphere(max_influences: usize) -> (Model, Mesh) {
    let (rest, mut rng) = (Mesh::sphere(), fastrand::Rng::with_seed(3));
    let placements = (0..100).map(|joint| f64::from(joint) / 100.0).map(|height| Placement {
        translation: DVec3::X * (6.0 * height).sin() * 0.3,
        rotation: DQuat::from_rotation_z(height),
        scale: DVec3::new(0.5 + height, 1.2, 1.0),
    });
    let mut nodes: Vec<_> =
        placements.map(|placement| Node { placement, ..Node::default() }).collect();
    let (mut posed, mut influences) = (rest.current().data().clone(), Vec::new());
    for (position, normal) in posed.positions.iter_mut().zip(&mut posed.normals) {
        let (lowest, count) = ((position.y * 46.0 + 46.5) as usize, rng.usize(1..=max_influences));
        let own = (0..max_influences).map(|i| JointInfluence {
            joint: (lowest + i) as u32,
            weight: if i < count { 1.0 / count as f32 } else { 0.0 },
        });
        influences.extend(own.clone());
        let matrix: DMat4 = (own
            .map(|influence| (nodes[influence.joint as usize].placement, influence.weight)))
        .map(|(placement, weight)| DMat4::from(placement.matrix()) * f64::from(weight))
        .sum();
        *position = matrix.transform_point3(position.as_dvec3()).as_vec3();
        let transformed = matrix.inverse().transpose().transform_vector3(normal.as_dvec3());
        *normal = transformed.normalize().as_vec3();
    }
    nodes.push(Node { parts: vec![0], skin: Some(0), ..Node::default() });
    let geometry =
        Geometry::Triangles(rest, Some(Deform { influences, targets: Vec::new() }.into()));
    let data = ModelData {
        parts: vec![Part { geometry, material: None }],
        skins: vec![Skin { joints: (0..100).map(|node| (node, DAffine3::IDENTITY)).collect() }],
        nodes,
        ..ModelData::default()
    };
    (Model::new(data).unwrap(), posed.build().unwrap())
}

#[test]
fn a_skin_of_any_size_follows_its_joints_and_with_four_influences_uploads_nothing() {
    let gold = Material::new(Color::GOLD);
    for (max_influences, level) in [1, 4, 6]
        .into_iter()
        .flat_map(|max_influences| crate::support::LEVELS.map(|at| (max_influences, at)))
    {
        let (model, posed) = skinned_sphere(max_influences);
        let expected =
            picture(level, SIZE, |canvas| _ = front(canvas).mesh(&posed).material(&gold));
        let mut canvas = offscreen(level, SIZE);
        let uploaded = [(); 2].map(|()| {
            canvas.reset(SIZE).unwrap();
            front(&mut canvas).model(&model).material(&gold);
            assert_alike(
                &format!("{max_influences} influences"),
                canvas.pixels().unwrap(),
                &expected,
                3,
                12,
            );
            canvas.take_counts().bytes_uploaded
        });
        // Antialiasing uploads a few quads.
        assert_eq!(
            uploaded[1] < 1000,
            max_influences <= 4,
            "{uploaded:?} bytes with {max_influences} influences"
        );
    }
}

#[test]
fn every_option_of_a_model_changes_the_picture() {
    let (model, unlit) = (flag(), Material::unlit(Color::TEAL));
    let texture = Texture::new(Image::from_fn([1, 1], |_, _| Color::LIME));
    let mut pose = model.pose();
    pose.animate(0, 0.25).unwrap();
    assert_all_differ(
        SIZE,
        &[
            ("plain", &|canvas| _ = front(canvas).model(&model)),
            ("animate", &|canvas| _ = front(canvas).model(&model).animate(0, 1)),
            ("blend", &|canvas| _ = front(canvas).model(&model).blend(0, 1, 0.5)),
            ("pose", &|canvas| _ = front(canvas).model(&model).pose(&pose)),
            ("position", &|canvas| _ = front(canvas).model(&model).position([0.5, 0.0, 0.0])),
            ("rotation", &|canvas| {
                _ = front(canvas).model(&model).rotation(DQuat::from_rotation_z(1.0))
            }),
            ("scale", &|canvas| _ = front(canvas).model(&model).scale(1.5)),
            ("stretch", &|canvas| _ = front(canvas).model(&model).stretch([1.5, 1.0, 1.0])),
            ("transform", &|canvas| {
                _ = front(canvas).model(&model).transform(DAffine3::from_rotation_z(2.0))
            }),
            ("material", &|canvas| _ = front(canvas).model(&model).material(&unlit)),
            ("texture", &|canvas| _ = front(canvas).model(&model).texture(&texture)),
            ("color", &|canvas| _ = front(canvas).model(&model).color(Color::BLUE)),
            ("opacity", &|canvas| _ = front(canvas).model(&model).opacity(0.5)),
            ("unlit", &|canvas| _ = front(canvas).model(&model).unlit()),
            ("wireframe", &|canvas| _ = front(canvas).model(&model).wireframe(1)),
            ("point_radius", &|canvas| _ = front(canvas).model(&model).point_radius(6)),
        ],
    );
}

#[test]
fn an_unknown_clip_or_another_models_pose_is_an_error() {
    assert!(error_of(|canvas| _ = front(canvas).model(&flag()).animate("fly", 0)).contains("lift"));
    assert!(
        error_of(|canvas| _ = front(canvas).model(&flag()).pose(&flag().pose()))
            .contains("another model")
    );
}

#[test]
fn a_texture_on_a_model_with_no_uvs_is_an_error() {
    let mut data = flag().data().clone();
    let bare = MeshData { uvs: Vec::new(), ..square(0.0) }.build().unwrap();
    data.parts[0].geometry = Geometry::Triangles(bare, None);
    let model = Model::new(data).unwrap();
    let texture = Texture::new(Image::from_fn([1, 1], |_, _| Color::LIME));
    assert!(
        error_of(|canvas| _ = front(canvas).model(&model).texture(&texture)).contains("no uvs")
    );
}

#[test]
fn an_animated_model_allocates_nothing_once_warm() {
    let (model, mut canvas) = (flag(), offscreen(GlLevel::Gl3, SIZE));
    let mut frame = |number: u32| {
        canvas.reset(SIZE).unwrap();
        front(&mut canvas).model(&model).animate("lift", f64::from(number) * 0.1);
        canvas.flush().unwrap();
        canvas.take_counts().objects_created
    };
    (0..5).for_each(|number| _ = frame(number));
    let counted =
        allocation_counter::measure(|| assert_eq!((5..15).map(&mut frame).sum::<u64>(), 0));
    assert_eq!(counted.count_total, 0);
}
