extends RefCounted
# Finds what a collider is made of.

const Loader := preload("loader.gd")
const KEY := &"knell_material"
const UNKNOWN := -1
const NONE := -2  # Sound ignores it.

var _engine: KnellEngine
var _loader: Loader
var _defined: Dictionary[String, int] = {}  # By a KnellMaterial's JSON.


func _init(engine: KnellEngine, loader: Loader) -> void:
	_engine = engine
	_loader = loader


# `parts` belong to the collider, the most specific first: nodes, resources, names or null.
func find(collider: Node3D, parts: Array) -> int:
	var own := parts + [collider, collider.get("physics_material_override"), collider.get("physics_material")]
	var holder := collider.get_parent()
	var holders := []
	while holder:
		holders.append(holder)
		holder = holder.get_parent()
	for part: Variant in own + holders:
		var stated := _stated_by(part, collider)
		if stated != UNKNOWN:
			return stated
	for part: Variant in own + _looks_of(collider):
		var guessed := _engine.guess_material(_name_of(part)) if part else UNKNOWN
		if guessed != UNKNOWN:
			return guessed
	return UNKNOWN


func _stated_by(part: Variant, collider: Node3D) -> int:
	var value: Variant = part
	if part is not Object:
		return UNKNOWN
	if part is not KnellMaterial:
		var object: Object = part
		var extras: Variant = object.get_meta(&"extras", false)  # A glTF file's custom properties.
		var custom: Dictionary = extras if extras is Dictionary else {}
		value = object.get_meta(KEY, custom.get(KEY, ""))
	if value is KnellMaterial:
		var resource: KnellMaterial = value
		return _define(resource)
	var word := str(value).strip_edges()
	if word.is_empty() or word.to_lower() == "none":
		return NONE if word else UNKNOWN
	var material := _engine.guess_material(word)
	if material == UNKNOWN:
		_loader.report('%s: there is no material called "%s"' % [collider.name, word])
	return material


func _define(resource: KnellMaterial) -> int:
	var keys := resource._keys()
	var json := JSON.stringify(keys)
	if not _defined.has(json):
		var label := "%s %d" % [resource.base, _defined.size() + 1]
		var text := JSON.stringify({"format": 1, "materials": {label: keys}})
		var is_good := _loader.report(_engine.add_materials(_loader, text, str(resource)))
		_defined[json] = _engine.guess_material(label if is_good else resource.base)
	return _defined[json]


# The mesh that a body is the collider of, as its parent or its child, and that mesh's material.
static func _looks_of(collider: Node3D) -> Array:
	for node: Node in [collider.get_parent()] + collider.get_children():
		var visual := node as MeshInstance3D
		if visual and visual.mesh and visual.mesh.get_surface_count() > 0:
			return [visual.get_active_material(0), visual]
	return []


static func _name_of(part: Variant) -> String:
	if part is Node:
		var node: Node = part
		return node.name
	if part is Resource:
		var resource: Resource = part
		return resource.resource_name + ("" if resource.is_built_in() else " " + resource.resource_path.get_file())
	return str(part)
