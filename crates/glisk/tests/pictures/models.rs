//! A model's options, against the same shapes drawn as plain meshes.

use crate::support::*;
use glisk::GlLevel;
use glisk::model::*;
use glisk::prelude::*;

const SIZE: [u32; 2] = [96, 96];

fn square(lift: f32) -> MeshData {
    let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0 + lift, 0.0], [0.0, 1.0, 0.0]];
    let data = MeshData::new(&[0, 1, 2, 2, 3, 0].map(|corner| corners[corner]));
    MeshData { uvs: data.positions.iter().map(|corner| corner.truncate()).collect(), ..data }
}

/// A square whose top right corner hangs on a joint that "lift" raises, with a point and a line.
fn flag() -> Model {
    let pulls = [0, 0, 1, 1, 0, 0].map(|joint| Pull { joint, weight: 1.0 }).into();
    let cloth = Geometry::Triangles(
        square(0.0).build().unwrap(),
        Some(Deform { pulls, targets: Vec::new() }.into()),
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
    for level in GlLevel::ALL {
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

#[test]
fn every_option_of_a_model_changes_the_picture() {
    let (model, flat) = (flag(), Material::unlit(Color::TEAL));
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
            ("transform", &|canvas| {
                _ = front(canvas).model(&model).transform(DAffine3::from_rotation_z(2.0))
            }),
            ("material", &|canvas| _ = front(canvas).model(&model).material(&flat)),
            ("texture", &|canvas| _ = front(canvas).model(&model).texture(&texture)),
            ("color", &|canvas| _ = front(canvas).model(&model).color(Color::BLUE)),
            ("opacity", &|canvas| _ = front(canvas).model(&model).opacity(0.5)),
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
