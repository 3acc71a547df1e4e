extends Skeleton3D
# Two legs that pace to and fro, with no animation file and no markers. He hears shots.

const STRIDES_A_SECOND := 0.9

var _time := 0.0
var _legs: Array[Node3D] = []
var _label := Label3D.new()


func _init() -> void:
	add_to_group(&"guards")
	add_bone("Hips")
	set_bone_rest(0, Transform3D(Basis(), Vector3(0, 1, 0)))
	_add_limb(Vector3(0.4, 0.7, 0.25)).position.y = 1.3
	for side: String in ["Left", "Right"]:
		var foot := add_bone(side + "Foot")
		set_bone_parent(foot, 0)
		set_bone_rest(foot, Transform3D(Basis(), Vector3(-0.12 if side == "Left" else 0.12, -0.92, 0)))
		_legs.append(_add_limb(Vector3(0.12, 0.8, 0.14)))
	reset_bone_poses()
	_label.position.y = 2.0
	_label.pixel_size = 0.01
	_label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	add_child(_label)


func _process(delta: float) -> void:
	_time += delta
	rotate_y(0.6 * delta)
	translate(Vector3.FORWARD * delta)
	for foot: int in [1, 2]:
		var phase := TAU * STRIDES_A_SECOND * _time + PI * foot
		var swing := Vector3(0, 0.14 * maxf(sin(phase), 0.0), 0.3 * cos(phase))
		set_bone_pose_position(foot, get_bone_rest(foot).origin + swing)
		_legs[foot - 1].position = get_bone_global_pose(foot).origin + Vector3(0, 0.35, 0)


func hear(noise: Vector3) -> void:
	var heard := KnellWorld3D.current.hear(noise, _label)
	_label.text = "Who's there? %.0f dB" % heard["gain_db"] if heard["gain_db"] > -35.0 else "..."


func _add_limb(size: Vector3) -> Node3D:
	var mesh := BoxMesh.new()
	mesh.size = size
	var look := MeshInstance3D.new()
	look.mesh = mesh
	add_child(look)
	return look
