class_name KnellFootsteps3D
extends Node3D
## Plays the footsteps of an animated [Skeleton3D] on whatever is under each foot. The animations need no markers.

## A foot came down: 0 is the left. The strength is about 0.4 for a walk and 1 for a landing.
signal stepped(foot: int, strength: float)

## Empty takes the first skeleton in or under this node's parent.
@export var skeleton: Skeleton3D
## The ankles' bones, for a rig whose feet are not found by themselves.
@export var left_ankle := ""
@export var right_ankle := ""

var _engine: KnellEngine  # The one that knows this walker.
var _bones := PackedInt32Array()


func _exit_tree() -> void:
	if _engine:
		_engine.forget(get_instance_id())
	_engine = null


func _process(delta: float) -> void:
	var world := KnellWorld3D.of(self)
	if world and world._engine != _engine:
		_engine = world._engine
		_find_feet(world)
	if not world or _bones.is_empty() or not is_instance_valid(skeleton) or not skeleton.is_inside_tree():
		return
	var points := PackedVector3Array()
	for bone in _bones:
		points.append(_place_of(bone))
	var steps := _engine.walk(get_instance_id(), points, delta)
	for foot in 2:
		if steps[foot] >= 0.0:
			stepped.emit(foot, steps[foot])


func _find_feet(world: KnellWorld3D) -> void:
	_bones.clear()
	if not is_instance_valid(skeleton):
		var near: Array = [get_parent()] + get_parent().find_children("*", "Skeleton3D", true, false)
		var index := near.find_custom(func(node: Node) -> bool: return node is Skeleton3D)
		skeleton = near[index] if index >= 0 else null
	if not skeleton:
		push_warning("knell: %s has no Skeleton3D" % get_path())
		return
	var bones := []
	for bone in skeleton.get_bone_count():
		var rest := skeleton.global_transform * skeleton.get_bone_global_rest(bone).origin
		bones.append([skeleton.get_bone_name(bone), skeleton.get_bone_parent(bone), rest])
	var body := world._colliders.body_at(skeleton.global_position, skeleton)
	var found: Variant = _engine.add_walker(get_instance_id(), body, bones, left_ankle, right_ankle)
	if found is String:
		push_warning("knell: %s: %s" % [skeleton.get_path(), found])
	else:
		var indices: Array = found
		_bones = PackedInt32Array(indices)


func _place_of(bone: int) -> Vector3:
	return skeleton.global_transform * skeleton.get_bone_global_pose(bone).origin
