extends Node3D

const MATERIALS: Array[String] = ["wood", "metal", "glass", "plastic"]

@export var shot: KnellZzfx

var _drops := 0
var _is_open := false
var _is_loaded := false

@onready var _world: KnellWorld3D = $KnellWorld3D
@onready var _generator: KnellPlayer3D = $Generator
@onready var _you: CharacterBody3D = $You


func _ready() -> void:
	# The window's signal comes even while the tree is paused.
	get_window().window_input.connect(_on_input)


func _physics_process(delta: float) -> void:
	_you.rotate_y(Input.get_axis(&"ui_right", &"ui_left") * 2.0 * delta)
	_you.velocity = _you.basis.z * Input.get_axis(&"ui_up", &"ui_down") * 3.5 + Vector3.DOWN
	_you.move_and_slide()


func press(key: Key) -> void:
	match key:
		KEY_E:
			_is_open = not _is_open
			var swing := create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
			swing.tween_property($Door, "rotation:y", 1.9 if _is_open else 0.0, 0.6)
		KEY_D:
			_drop()
		KEY_SPACE:
			KnellWorld3D.play_at(shot, _you.to_global(Vector3(0.3, 0.5, -1)), -14.0)
			get_tree().call_group(&"guards", &"hear", _you.global_position)
		KEY_L:
			_is_loaded = not _is_loaded
			_generator.set_parameter("load", float(_is_loaded), 1.5)
		KEY_H:
			_world.mode = KnellWorld3D.Mode.STEREO if _world.mode else KnellWorld3D.Mode.HRTF
		KEY_P:
			_world.show_paths = not _world.show_paths
		KEY_ESCAPE:
			get_tree().paused = not get_tree().paused


func _on_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if key and key.pressed and not key.echo:
		press(key.keycode)


func _drop() -> void:
	var body := RigidBody3D.new()
	body.set_meta(&"knell_material", MATERIALS[_drops % MATERIALS.size()])
	_drops += 1
	var mesh := BoxMesh.new()
	mesh.size = Vector3(0.4, 0.3, 0.5)
	var look := MeshInstance3D.new()
	look.mesh = mesh
	var collider := CollisionShape3D.new()
	collider.shape = mesh.create_convex_shape(false)
	body.add_child(look)
	body.add_child(collider)
	body.mass = 5.0
	body.position = _you.to_global(Vector3(0, 1.5, -2))
	body.angular_velocity = Vector3(2, 1, 3)
	add_child(body)
