<template>
  <svg viewBox="0 0 20 20" fill="currentColor" aria-hidden="true">
    <path
      d="M6.1 5.2a4.2 4.2 0 0 1 7.8 0zM5.2 6.3h9.6c.8.8 1.3 1.8 1.6 3H3.6c.3-1.2.8-2.2 1.6-3zM3.2 10.4h13.6c.4.9.6 1.9.7 3h-15c.1-1.1.3-2.1.7-3zM2.4 14.5h15.2v2a1 1 0 0 1-1 1H12v-.6a2 2 0 0 0-4 0v.6H3.4a1 1 0 0 1-1-1z"
    />
  </svg>
</template>
