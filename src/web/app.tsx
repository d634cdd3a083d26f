import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useKeys } from './hooks.js';
import { Banner } from './parts/banner.js';
import { Button } from './parts/button.js';
import { Header } from './parts/header.js';
import { History } from './parts/history.js';
import { focusView } from './parts/label-input.js';
import { readAgain, Sidebar } from './parts/sidebar.js';
import { Empty, Failure, Waiting, WaitingForFolder } from './parts/states.js';
import { Toast } from './parts/toast.js';
import { identify } from './state/identifying.js';
import { openId, view } from './state/route.js';
import { isIndexing, meshes, outage, status, sync } from './state/server.js';
import { isHistoryOpen, redo, undo } from './state/steps.js';
import { CheckView } from './views/check.js';
import { DuplicatesView } from './views/duplicates.js';
import { GalleryView } from './views/gallery.js';
import { IdentifyView } from './views/identify.js';
import { MapView } from './views/map/map.js';
import { MeshView } from './views/mesh.js';
import { ReviewView } from './views/review.js';

const VIEWS = {
  gallery: GalleryView,
  map: MapView,
  review: ReviewView,
  check: CheckView,
  duplicates: DuplicatesView,
  identify: IdentifyView,
};

function Unreachable() {
  return outage.value ? <Failure title="Cannot reach meshkind" error={outage.value} retry={sync} /> : <Waiting />;
}

function NoMeshes() {
  if (isIndexing.value) return <WaitingForFolder text="" />;
  if (status.value?.collection?.isMissing)
    return (
      <Empty icon="warning" title="The folder is missing">
        <p>Its labels are kept. Put it back or connect its drive, or serve it from its new place.</p>
      </Empty>
    );
  const isUnreadable = Boolean(status.value?.collection?.skipped);
  return (
    <Empty icon="folder" title={isUnreadable ? 'No file here could be read' : 'No meshes in this folder'}>
      <p>
        meshkind reads STL, OBJ, PLY, OFF, 3MF, glTF, STEP, IGES, FBX, DAE and USDZ files, and point clouds, also in
        subfolders and zip archives.
      </p>
      <Button icon="refresh" onClick={readAgain}>
        Look again
      </Button>
    </Empty>
  );
}

function currentView() {
  if (!status.value) return Unreachable;
  if (!status.value.collection || view.value === 'identify') return IdentifyView;
  return meshes.value.size === 0 ? NoMeshes : VIEWS[view.value];
}

function DropTarget() {
  const [isOver, setIsOver] = useState(false);
  useEffect(() => {
    const onDrag = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setIsOver(event.type === 'dragover' || (event.type === 'dragleave' && event.relatedTarget !== null));
      if (event.type === 'drop') void identify(event.dataTransfer);
    };
    for (const type of ['dragover', 'dragleave', 'drop'] as const) addEventListener(type, onDrag);
  }, []);
  return isOver ? (
    <div class="drop-cover">
      <Empty icon="identify" title="Drop it to see what it is" />
    </div>
  ) : null;
}

export function App() {
  const main = useRef<HTMLElement>(null);
  const View = currentView();
  const name = status.value?.collection?.name;
  useKeys({ 'Ctrl+z': ({ shiftKey }) => (shiftKey ? redo() : undo()), 'Ctrl+y': redo }, 'both');
  useLayoutEffect(() => focusView(main.current as Element), [View]);
  useEffect(() => {
    document.title = name ? `${name} · meshkind` : 'meshkind';
  }, [name]);
  return (
    <>
      <Header />
      <Banner />
      <div class="body">
        {name && (view.value === 'gallery' || view.value === 'map') && <Sidebar />}
        <main ref={main} tabIndex={-1}>
          <View />
          <Toast />
        </main>
      </div>
      {name && openId.value && <MeshView id={openId.value} />}
      {isHistoryOpen.value && <History onClose={() => (isHistoryOpen.value = false)} />}
      <DropTarget />
    </>
  );
}
