// A three.js scene with shadows, MSAA, a mipmapped texture, transparency, compute and bloom.
// Nothing in it depends on a clock or on chance.
import * as THREE from "three/webgpu";
import { Fn, instancedArray, instanceIndex, pass, positionLocal, vec3 } from "three/tsl";
import { bloom } from "three/addons/tsl/display/BloomNode.js";

const SPARKS = 64;

// The renderer draws its smaller mips on the GPU.
function chequers(side) {
  const texels = Uint32Array.from({ length: side * side }, (_, at) =>
    (((at % side) >> 4) ^ ((at / side) >> 4)) & 1 ? 0xffd0d0d0 : 0xff604020,
  );
  const texture = new THREE.DataTexture(new Uint8Array(texels.buffer), side, side);
  return Object.assign(texture, {
    name: "chequers",
    colorSpace: THREE.SRGBColorSpace,
    generateMipmaps: true,
    magFilter: THREE.LinearFilter,
    minFilter: THREE.LinearMipmapLinearFilter,
    needsUpdate: true,
  });
}

function solid(geometry, material, ...position) {
  const mesh = new THREE.Mesh(geometry, new THREE.MeshStandardNodeMaterial(material));
  mesh.position.set(...position);
  return Object.assign(mesh, { castShadow: !material.transparent, receiveShadow: true });
}

// Bright cubes on a ring. Each frame's dispatch turns them on from where the last one left them.
function sparks() {
  const places = instancedArray(SPARKS, "vec4");
  const move = Fn(() => {
    const place = places.element(instanceIndex);
    place.w.addAssign(0.05);
    const angle = place.w.add(instanceIndex.toFloat().mul((2 * Math.PI) / SPARKS)).toVar();
    place.xyz.assign(
      vec3(angle.cos().mul(3), angle.mul(3).sin().mul(0.4).add(1), angle.sin().mul(3)),
    );
  })().compute(SPARKS);
  const material = new THREE.MeshBasicNodeMaterial({
    colorNode: vec3(8, 3, 0.5),
    positionNode: positionLocal.add(places.toAttribute().xyz),
  });
  const mesh = new THREE.Mesh(new THREE.BoxGeometry(0.1, 0.1, 0.1), material);
  return { move, mesh: Object.assign(mesh, { count: SPARKS, frustumCulled: false }) };
}

// Gives the function that draws the next frame.
export function makeScene(renderer, aspect) {
  renderer.shadowMap.enabled = true;
  renderer.toneMapping = THREE.ACESFilmicToneMapping;

  const camera = new THREE.PerspectiveCamera(50, aspect, 0.1, 50);
  camera.position.set(0, 3, 7);
  camera.lookAt(0, 0.5, 0);
  const sun = Object.assign(new THREE.DirectionalLight(0xffffff, 2), { castShadow: true });
  sun.position.set(4, 6, 2);
  sun.shadow.mapSize.set(256, 256);

  const floor = new THREE.PlaneGeometry(16, 16).rotateX(-Math.PI / 2);
  const knot = solid(new THREE.TorusKnotGeometry(0.6, 0.2, 48, 8), { color: 0xc02020 }, -1, 1.2, 0);
  const glass = { color: 0x20c060, transparent: true, opacity: 0.5 };
  const { move, mesh } = sparks();
  const scene = new THREE.Scene().add(
    sun,
    new THREE.AmbientLight(0xffffff, 0.3),
    solid(floor, { map: chequers(256) }, 0, 0, 0),
    knot,
    solid(new THREE.SphereGeometry(0.9, 24, 12), glass, 0.3, 0.9, 1.5),
    mesh,
  );
  scene.background = new THREE.Color(0x101828);

  const lit = pass(scene, camera, { samples: 4 }).getTextureNode();
  const pipeline = new THREE.RenderPipeline(renderer, lit.add(bloom(lit, 0.3, 0.2, 1)));
  return () => {
    knot.rotation.y += 0.2;
    renderer.compute(move);
    pipeline.render();
  };
}
