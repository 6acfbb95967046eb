# A scene with physically based materials, shadows, ambient occlusion, glow and fog. The camera circles it.
extends Spatial

var camera = Camera.new()
var lamps = []


func make_texture(is_normal_map):
	var noise = OpenSimplexNoise.new()
	noise.period = 24
	var image = noise.get_seamless_image(256)
	image.convert(Image.FORMAT_RGBA8)
	if is_normal_map:
		image.bumpmap_to_normalmap(6.0)
	var texture = ImageTexture.new()
	texture.create_from_image(image)
	return texture


func add_mesh(mesh, material, position):
	var instance = MeshInstance.new()
	instance.mesh = mesh
	instance.material_override = material
	instance.translation = position
	add_child(instance)


func add_environment():
	var environment = Environment.new()
	environment.background_mode = Environment.BG_SKY
	environment.background_sky = ProceduralSky.new()
	environment.background_sky.texture_size = ProceduralSky.TEXTURE_SIZE_256
	environment.background_sky.radiance_size = Sky.RADIANCE_SIZE_32
	environment.ambient_light_energy = 0.4
	environment.tonemap_mode = Environment.TONE_MAPPER_FILMIC
	environment.ssao_enabled = true
	environment.glow_enabled = true
	environment.fog_enabled = true
	environment.fog_depth_end = 70
	camera.environment = environment
	add_child(camera)


func add_lights():
	var sun = DirectionalLight.new()
	sun.rotation_degrees = Vector3(-40, 30, 0)
	sun.shadow_enabled = true
	add_child(sun)
	for i in 3:
		var lamp = OmniLight.new()
		lamp.light_color = Color.from_hsv(i / 3.0, 0.6, 1)
		lamp.light_energy = 3
		lamp.omni_range = 9
		lamp.shadow_enabled = i == 0
		lamps.append(lamp)
		add_child(lamp)


func _ready():
	add_environment()
	add_lights()
	var albedo = make_texture(false)
	var normals = make_texture(true)
	var ground = SpatialMaterial.new()
	ground.albedo_texture = albedo
	ground.normal_enabled = true
	ground.normal_texture = normals
	ground.uv1_scale = Vector3(12, 12, 1)
	var plane = PlaneMesh.new()
	plane.size = Vector2(120, 120)
	add_mesh(plane, ground, Vector3())

	var meshes = [SphereMesh.new(), CubeMesh.new(), CylinderMesh.new(), PrismMesh.new()]
	for i in 25:
		var material = SpatialMaterial.new()
		material.albedo_color = Color.from_hsv(i / 25.0, 0.6, 0.9)
		material.metallic = i % 2
		material.roughness = 0.15 + 0.2 * (i % 5)
		material.normal_enabled = i % 3 == 0
		material.normal_texture = normals
		material.clearcoat_enabled = i % 6 == 1
		material.emission_enabled = i % 12 == 2
		material.emission = material.albedo_color
		material.emission_energy = 3
		add_mesh(meshes[i % 4], material, Vector3(3.5 * (i % 5 - 2), 1, 3.5 * (i / 5 - 2)))


func _process(_delta):
	var angle = OS.get_ticks_msec() / 8000.0
	var position = Vector3(13 * cos(angle), 5 + 1.5 * sin(2 * angle), 13 * sin(angle))
	camera.look_at_from_position(position, Vector3(), Vector3.UP)
	for i in lamps.size():
		lamps[i].translation = Vector3(5 * cos(3 * angle + 2 * i), 3, 5 * sin(3 * angle + 2 * i))
