extends MeshInstance3D
# Draws the engine's debug lines over the scene.

# In sight, through a wall, a way round, an early reflection, an opening.
const COLOURS: Array[Color] = [Color.GREEN, Color.RED, Color.YELLOW, Color.SKY_BLUE, Color.MAGENTA]
# Metres. A line that starts at the camera would be seen end on.
const DROP := Vector3(0, -0.3, 0)

var _lines := ImmediateMesh.new()


func _init() -> void:
	var paint := StandardMaterial3D.new()
	paint.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	paint.vertex_color_use_as_albedo = true
	paint.no_depth_test = true
	material_override = paint
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	top_level = true
	mesh = _lines


func show_lines(lines: Array) -> void:
	_lines.clear_surfaces()
	if lines.is_empty():
		return
	_lines.surface_begin(Mesh.PRIMITIVE_LINES)
	for line: Array in lines:
		_lines.surface_set_color(COLOURS[line[2]])
		for end: Vector3 in line.slice(0, 2):
			_lines.surface_add_vertex(end + DROP)
	_lines.surface_end()
